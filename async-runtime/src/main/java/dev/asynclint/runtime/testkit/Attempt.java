package dev.asynclint.runtime.testkit;

/** A run, with the fault that it was meant to inject and the requests that could have met it. */
record Attempt<OUT>(Fault fault, Run<OUT> run, Traffic traffic) {
  /** The requests among which the fault's was counted. */
  int candidates() {
    return traffic.requestsTo(fault.backend());
  }

  /** Every response is slow, so that scenario needs no particular request. */
  boolean madeTheFaultyRequest() {
    return candidates() >= (fault.scenario() == Scenario.SLOW ? 1 : fault.request());
  }
}
