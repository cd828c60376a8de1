package dev.asynclint.judge.shop;

/** The enum that generated functions switch over. */
public enum Kind {
  RETAIL,
  TRADE,
  SAMPLE
}
