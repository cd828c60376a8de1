package dev.asynclint.runtime;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** The numbered statement of {@code docs/contract.md} that a test shows. */
@Retention(RetentionPolicy.RUNTIME)
@interface Contract {
  int value();
}
