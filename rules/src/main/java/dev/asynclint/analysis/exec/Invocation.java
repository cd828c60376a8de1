package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.ir.Block;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.value.Nesting;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call with the values of its operands.
 *
 * @param pinned the values that the caller still needs
 * @param isDiscarded whether nothing reads what it returns
 */
record Invocation(
    Place place,
    Activation caller,
    Block block,
    @Nullable Term receiver,
    List<Term> arguments,
    Collection<Term> pinned,
    boolean isDiscarded) {
  Site site() {
    return place.site();
  }

  Call call() {
    return place.call();
  }

  /** The receiver, if there is one, and the arguments. */
  List<Term> operands() {
    return receiver == null
        ? arguments
        : Stream.concat(Stream.of(receiver), arguments.stream()).toList();
  }

  /** The value of one of the call's own expressions. */
  @Nullable Term valueOf(@Nullable Expr operand) {
    for (int i = 0; i < arguments.size(); i++) {
      if (Nesting.isSame(call().arguments().get(i), operand)) {
        return arguments.get(i);
      }
    }
    return operand == null ? null : receiver;
  }

  boolean isCaught() {
    return caller.isCaught() || block.isCaught();
  }

  boolean isConditional() {
    return caller.isConditional() || block.surroundings().isConditional();
  }

  Invocation pinning(Collection<Term> more) {
    return new Invocation(
        place,
        caller,
        block,
        receiver,
        arguments,
        Stream.concat(pinned.stream(), more.stream()).toList(),
        isDiscarded);
  }

  Invocation at(Place other) {
    return new Invocation(other, caller, block, receiver, arguments, pinned, isDiscarded);
  }
}
