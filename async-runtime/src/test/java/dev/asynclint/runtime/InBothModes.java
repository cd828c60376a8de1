package dev.asynclint.runtime;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test in ordered and in unordered mode. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@EnumSource(OperatorSettings.Mode.class)
@interface InBothModes {}
