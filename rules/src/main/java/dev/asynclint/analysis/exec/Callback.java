package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.graph.Handler;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.value.Frame;

/** A handler, and the closure or object on which it runs. */
record Callback(Handler handler, Term self) {
  Frame frame() {
    return handler.frame();
  }
}
