package dev.asynclint.judge.generator;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One generated function.
 *
 * @param sources by simple class name, each of which ends in an underscore and the seed
 */
public record Program(
    long seed,
    String className,
    Map<String, String> sources,
    Set<Construct> constructs,
    Optional<Slip> slip) {
  public static final String PACKAGE = "jobs";
}
