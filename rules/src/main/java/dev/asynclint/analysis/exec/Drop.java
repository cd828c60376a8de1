package dev.asynclint.analysis.exec;

/**
 * A place that answers a timeout or a failure with nothing, and tells nobody.
 *
 * @param when a clause, such as "on a timeout"
 */
public record Drop(Witness place, String when) {}
