package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.symbolic.Heap;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.symbolic.Terms;
import dev.asynclint.catalogue.Meaning;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Names;
import dev.asynclint.model.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The catalogued calls on strings, numbers and cells. */
final class ValueCalls {
  /**
   * The head of a look-up's value, which is null for a miss.
   *
   * @param isClaim whether it was taken out, as by code that settles who answers a record
   */
  record Miss(boolean isClaim) {}

  private final Machine machine;
  private final Map<Term, Term> fixedContents = new HashMap<>();

  ValueCalls(Machine machine) {
    this.machine = machine;
  }

  /** No record changes what the cell holds. */
  void holdAlways(Term cell, Term content) {
    fixedContents.put(cell, content);
  }

  /** Null for any other call. */
  @Nullable List<Exit> run(Meaning meaning, Invocation call, State state) {
    Terms terms = machine.terms;
    List<Term> operands = call.operands();
    Term subject = operands.isEmpty() ? terms.nothing() : operands.get(0);
    Term last = operands.isEmpty() ? subject : operands.get(operands.size() - 1);
    Term value;
    switch (meaning) {
      case PURE -> value = machine.unseen.query(call, state, Term.Trait.NEVER_NULL);
      case CONVERTS -> {
        List<Exit> exits = new ArrayList<>(machine.unseen.exceptions(call, state));
        exits.add(Exit.returning(state, machine.unseen.query(call, state, Term.Trait.NEVER_NULL)));
        return exits;
      }
      case LOOKS_UP ->
          value =
              terms.apply(
                  new Miss(false),
                  Stream.concat(state.heap.withVersion(subject).stream(), call.arguments().stream())
                      .toList(),
                  call.site().returned());
      case VARIES -> {
        List<Exit> exits =
            new ArrayList<>(
                call.call().method().thrownTypes().isEmpty()
                    ? List.of()
                    : machine.unseen.exceptions(call, state));
        exits.add(
            Exit.returning(
                state,
                machine.fresh(call.place(), Machine.Role.VALUE, operands, Term.Trait.VARYING)));
        return exits;
      }
      case UNBOXES -> value = subject;
      case REQUIRES_NON_NULL -> {
        return machine.unseen.require(terms.not(terms.isNull(subject)), call, subject, state);
      }
      case DEFAULTS -> {
        return machine.decisions.fork(
            terms.isNull(subject),
            state,
            (way, isNull) -> List.of(Exit.returning(way, isNull ? last : subject)));
      }
      case TESTS_EQUAL -> {
        if ("".equals(subject.constant()) || "".equals(last.constant())) {
          return isEmptyText(subject.isConstant() ? last : subject, state);
        }
        value =
            subject.is(Term.Trait.ALLOCATED) && !last.isNull()
                ? machine.unseen.query(call, state, Term.Trait.NEVER_NULL)
                : terms.equal(subject, last);
      }
      case TESTS_NULL -> value = terms.isNull(subject);
      case TESTS_NOT_NULL -> value = terms.not(terms.isNull(subject));
      case TESTS_BLANK, TESTS_NOT_BLANK -> {
        return blank(subject, meaning == Meaning.TESTS_BLANK, state);
      }
      case TESTS_PREFIX ->
          value =
              subject.constant() instanceof String text && last.constant() instanceof String prefix
                  ? terms.constant(text.startsWith(prefix))
                  : terms.operation(Term.Operator.HAS_PREFIX, subject, last);
      case TESTS_PART ->
          value =
              terms.operation(
                  Term.Operator.HAS_PART, subject, last, terms.constant(call.place().name()));
      case TESTS_SHUTDOWN -> value = terms.constant(false);
      case REMAINDER -> value = machine.instructions.remainder(subject, last);
      case MAKES_CELL -> {
        value = call.receiver() == null ? machine.allocate(call.place()) : subject;
        Type held =
            call.call().method().owner().methods().stream()
                .filter(each -> each.isConstructor() && each.parameterTypes().size() == 1)
                .map(each -> each.parameterTypes().get(0))
                .findFirst()
                .orElse(null);
        state.heap.write(
            value,
            Heap.Slot.CONTENT,
            !call.arguments().isEmpty()
                ? last
                : held == null ? terms.constant(0) : machine.instructions.defaultOf(held));
      }
      case READS_CELL -> value = content(subject, state);
      case SETS_CELL -> {
        value = content(subject, state);
        machine.obligations.store(subject, Heap.Slot.CONTENT, last, state);
      }
      case COMPARES_AND_SETS -> {
        return machine.decisions.fork(
            terms.equal(content(subject, state), operands.get(1)),
            state,
            (way, isSame) -> {
              if (isSame) {
                machine.obligations.store(subject, Heap.Slot.CONTENT, last, way);
              }
              return List.of(Exit.returning(way, terms.constant(isSame)));
            });
      }
      case ADDS_THEN_READS, READS_THEN_ADDS, SUBTRACTS_THEN_READS, READS_THEN_SUBTRACTS -> {
        Term before = content(subject, state);
        Term after =
            machine.instructions.arithmetic(
                meaning == Meaning.ADDS_THEN_READS || meaning == Meaning.READS_THEN_ADDS
                    ? Expr.Operator.PLUS
                    : Expr.Operator.MINUS,
                before,
                call.arguments().isEmpty() ? terms.constant(1) : last);
        machine.obligations.store(subject, Heap.Slot.CONTENT, after, state);
        value =
            meaning == Meaning.ADDS_THEN_READS || meaning == Meaning.SUBTRACTS_THEN_READS
                ? after
                : before;
      }
      default -> {
        return null;
      }
    }
    return List.of(Exit.returning(state, value));
  }

  private Term content(Term cell, State state) {
    Term fixed = fixedContents.get(cell);
    Type type = machine.declaredTypes.get(cell);
    return fixed != null
        ? fixed
        : type != null && Names.isFlag(type)
            ? state.heap.read(cell, Heap.Slot.CONTENT, Term.Trait.NEVER_NULL)
            : state.heap.read(cell, Heap.Slot.CONTENT);
  }

  private List<Exit> isEmptyText(Term text, State state) {
    Terms terms = machine.terms;
    return machine.decisions.fork(
        terms.equal(terms.length(text), terms.constant(0)),
        state,
        (way, isEmpty) ->
            List.of(
                Exit.returning(
                    way, terms.constant(isEmpty && !way.facts.simplest(text).isNull()))));
  }

  private List<Exit> blank(Term text, boolean answer, State state) {
    Terms terms = machine.terms;
    return machine.decisions.fork(
        terms.isNull(text),
        state,
        (way, isNull) ->
            isNull
                ? List.of(Exit.returning(way, terms.constant(answer)))
                : machine.decisions.fork(
                    terms.equal(terms.length(text), terms.constant(0)),
                    way,
                    (inner, isEmpty) ->
                        List.of(Exit.returning(inner, terms.constant(isEmpty == answer)))));
  }
}
