package dev.asynclint.judge.generator;

/** The thread on which the generator expects code to run. It only decides where a slip may go. */
enum Place {
  OPERATOR,
  CALLBACK,
  POOL,
  /** No wait goes here, since more than one rule could fairly claim it. */
  VARIES;

  Place or(Place other) {
    return this == other ? this : VARIES;
  }
}
