package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.ir.Bodies;
import dev.asynclint.analysis.ir.Instruction;
import dev.asynclint.analysis.symbolic.Heap;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.symbolic.Terms;
import dev.asynclint.analysis.value.CollectionCalls;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Field;
import dev.asynclint.model.Names;
import dev.asynclint.model.Type;
import dev.asynclint.model.Variable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each instruction does to a state. */
final class Instructions {
  private final Machine machine;

  Instructions(Machine machine) {
    this.machine = machine;
  }

  List<Exit> run(
      Instruction instruction, State state, Activation activation, Interpreter.Position at) {
    Terms terms = machine.terms;
    List<Object> identity =
        List.of(
            activation.context(),
            Objects.requireNonNullElse(instruction.target(), at.block()),
            at.rounds());
    if (instruction instanceof Instruction.Invoke invoke) {
      return machine.calls.invoke(
          invocation(invoke, state, activation, at), captures(invoke.captures(), state), state);
    } else if (instruction instanceof Instruction.Choice choice) {
      machine.obligations.choose(choice, state, activation);
      return List.of(Exit.returning(state, terms.nothing()));
    } else if (instruction instanceof Instruction.MakeClosure made) {
      Term closure = terms.object(identity, new Value.Lambda(made.closure(), activation.frame()));
      state.heap.replace(closure, captures(made.operands(), state));
      return List.of(Exit.returning(state, closure));
    }
    List<Term> operands = read(instruction.operands(), state, activation);
    Term value = terms.nothing();
    if (instruction instanceof Instruction.Constant constant) {
      value = terms.constant(constant.value());
    } else if (instruction instanceof Instruction.Copy copy) {
      value = declare(operands.get(0), copy.target());
    } else if (instruction instanceof Instruction.Compute compute) {
      boolean unboxes =
          compute.operator() == Expr.Operator.LENGTH || compute.operator().isOrdering();
      for (int i = 0; unboxes && i < operands.size(); i++) {
        if (state.facts.simplest(operands.get(i)).isNull()) {
          return List.of(
              machine.unseen.nullPointer(
                  operands.get(i), compute.operands().get(i), null, state, activation));
        }
      }
      value = compute(compute.operator(), operands, identity, state);
    } else if (instruction instanceof Instruction.TypeTest test) {
      value = typeTest(test, operands.get(0), state);
    } else if (instruction instanceof Instruction.Load load) {
      if (!operands.isEmpty() && state.facts.simplest(operands.get(0)).isNull()) {
        return List.of(
            machine.unseen.nullPointer(
                operands.get(0), load.operands().get(0), load.read().span(), state, activation));
      }
      value =
          load(
              load.read(),
              operands.isEmpty() ? machine.statics : operands.get(0),
              state,
              activation);
    } else if (instruction instanceof Instruction.Store store) {
      Term stored = operands.get(operands.size() - 1);
      if (!activation.frame().isSource()
          && stored.operands().isEmpty()
          && stored.origin() == null) {
        // A value that the sketch of a class file has lost is taken to be something.
        state.facts =
            Objects.requireNonNullElse(
                state.facts.assuming(terms.isNull(stored), false), state.facts);
      }
      machine.obligations.store(
          operands.size() == 1 ? machine.statics : operands.get(0), store.field(), stored, state);
    } else if (instruction instanceof Instruction.StoreElement) {
      machine.obligations.store(
          operands.get(0),
          new Heap.Index(state.facts.simplest(operands.get(1))),
          operands.get(2),
          state);
    }
    return List.of(Exit.returning(state, value));
  }

  Term read(Variable variable, State state, Activation activation) {
    Term value = state.locals.get(variable);
    if (value != null) {
      return value;
    } else if (Bodies.isTemporary(variable)) {
      return machine.terms.symbol(
          List.of(activation.context(), variable),
          null,
          Term.Trait.OF_THE_RECORD,
          Term.Trait.VARYING);
    } else if (Bodies.isThis(variable)
        && machine.sites.function().closure() == null
        && machine.sites.function().type().ancestry().contains(variable.type())) {
      return machine.function;
    }
    // It was captured before the record came.
    return machine.terms.symbol(variable, null, Term.Trait.SHARED);
  }

  Term declare(Term value, Variable variable) {
    if (!Bodies.isTemporary(variable) && !value.isConstant()) {
      machine.declaredTypes.putIfAbsent(value, variable.type());
    }
    return value;
  }

  private List<Term> read(List<Variable> variables, State state, Activation activation) {
    List<Term> values = new ArrayList<>(variables.size());
    variables.forEach(variable -> values.add(read(variable, state, activation)));
    return values;
  }

  private Map<Object, Term> captures(List<Variable> variables, State state) {
    Map<Object, Term> captured = new LinkedHashMap<>();
    for (Variable variable : variables) {
      Stream.ofNullable(state.locals.get(variable)).forEach(value -> captured.put(variable, value));
    }
    return captured;
  }

  private Invocation invocation(
      Instruction.Invoke invoke, State state, Activation activation, Interpreter.Position at) {
    return new Invocation(
        new Place(
            activation.context(), machine.sites.at(invoke.call(), activation.frame()), at.rounds()),
        activation,
        at.block(),
        invoke.receiver() == null ? null : read(invoke.receiver(), state, activation),
        read(invoke.arguments(), state, activation),
        List.copyOf(state.locals.values()),
        at.block().discards(invoke.target()));
  }

  private Term load(Expr.FieldRead read, Term object, State state, Activation activation) {
    Terms terms = machine.terms;
    Field field = read.field();

    Term value = state.heap.written(object, field);
    if (value != null) {
      return value;
    } else if (Names.isFutureState(field.owner())) {
      // By name, since a JDK before 19 does not declare the constants.
      return terms.constant(field.name());
    } else if (field.isEnumConstant()) {
      return terms.constant(field);
    } else if (state.heap.knowsAllOf(object)
        && field.span() != null
        && Names.isPlainValue(field.type())) {
      return defaultOf(field.type());
    }
    Value.Constant constant =
        field.isFinal() && !object.is(Term.Trait.ALLOCATED)
            ? machine.sites.values().constant(read, activation.frame())
            : null;
    if (constant != null) {
      return terms.constant(constant.constant());
    }
    Boolean running =
        object.is(Term.Trait.SHARED) ? machine.shutdownFlags.whileRunning(field) : null;
    if (running != null && Names.isPlainValue(field.type())) {
      return terms.constant(running);
    }
    // A final field, or one of the function, is not changed by what unseen code does to the object.
    value =
        field.isFinal() || object.equals(machine.function)
            ? terms.apply(field, List.of(object), null)
            : state.heap.read(object, field);
    machine.declaredTypes.putIfAbsent(value, field.type());
    if (running != null) {
      machine.valueCalls.holdAlways(value, terms.constant(running));
    } else if (field.isFinal()
        && field.is(Field.Trait.STATIC)
        && CollectionCalls.isEmptyConstant(field)) {
      return machine.containers.of(terms.object(field, null), List.of(), state);
    }
    return value;
  }

  Term defaultOf(Type type) {
    return machine.terms.constant(
        type.name().equals("boolean")
            ? (Object) false
            : Names.isPlainValue(type) && type.packageName().isEmpty() ? (Object) 0 : null);
  }

  private Term typeTest(Instruction.TypeTest test, Term tested, State state) {
    Term value = state.facts.simplest(tested);
    Type exact = value.constant() instanceof Field constant ? constant.owner() : value.exactType();
    machine.decisions.examine(tested, state);
    if (value.isNull()
        || (exact != null && !exact.isPartlyUnknown() && !test.type().isPartlyUnknown())) {
      return machine.terms.constant(exact != null && exact.ancestry().contains(test.type()));
    }
    return machine.terms.operation(
        new Term.IsA(
            test.type(), kindsOf(machine.declaredTypes.getOrDefault(value, test.declared()))),
        value);
  }

  /** The classes of the project that a value of its abstract type can have. */
  private List<Type> kindsOf(@Nullable Type declared) {
    return declared == null
            || declared.provenance() != Type.Provenance.SOURCE
            || !declared.isAbstract()
            || !machine.scope.program().closuresOf(declared.name()).isEmpty()
        ? List.of()
        : machine.scope.program().subtypesOf(declared.name()).stream()
            .filter(type -> !type.isAbstract() && type.ancestry().contains(declared))
            .toList();
  }

  private Term compute(Expr.Operator operator, List<Term> written, Object identity, State state) {
    Terms terms = machine.terms;
    if (operator == Expr.Operator.ARRAY) {
      return machine.containers.of(terms.object(identity, null), written, state);
    } else if (written.isEmpty()) {
      return terms.symbol(identity, null, Term.Trait.OF_THE_RECORD);
    }
    Term left = written.get(0);
    Term right = written.get(written.size() - 1);
    return switch (operator) {
      case NOT -> terms.not(left);
      case EQUAL -> terms.equal(left, right);
      case NOT_EQUAL -> terms.not(terms.equal(left, right));
      case LESS -> terms.less(left, right);
      case GREATER -> terms.less(/* one= */ right, /* other= */ left);
      case LESS_OR_EQUAL -> terms.not(terms.less(/* one= */ right, /* other= */ left));
      case GREATER_OR_EQUAL -> terms.not(terms.less(left, right));
      case LENGTH -> machine.containers.sizeOf(left, state);
      case INDEX -> machine.containers.element(left, right, state);
      case REMAINDER -> remainder(left, right);
      case PLUS, MINUS, TIMES, DIVIDED ->
          written.size() == 2
              ? arithmetic(operator, left, right)
              : terms.apply(operator, written, null, Term.Trait.NEVER_NULL);
      // Which operator it is has not been kept, so two of them are not known to agree.
      default -> terms.derived(identity, written, null, Term.Trait.NEVER_NULL);
    };
  }

  Term remainder(Term number, Term divisor) {
    return number.constant() instanceof Long whole
            && divisor.constant() instanceof Long by
            && by != 0
        ? machine.terms.constant(whole % by)
        : machine.terms.operation(Term.Operator.REMAINDER, number, divisor);
  }

  Term arithmetic(Expr.Operator operator, Term left, Term right) {
    Terms terms = machine.terms;
    boolean isText = left.constant() instanceof String || right.constant() instanceof String;
    if (!isText && right.constant() instanceof Long number) {
      if (operator == Expr.Operator.PLUS || operator == Expr.Operator.MINUS) {
        return terms.plus(left, operator == Expr.Operator.PLUS ? number : -number);
      } else if (operator == Expr.Operator.TIMES && left.constant() instanceof Long factor) {
        return terms.constant(factor * number);
      }
    } else if (!isText
        && operator == Expr.Operator.PLUS
        && left.constant() instanceof Long number) {
      return terms.plus(right, number);
    }
    return terms.operation(operator, left, right);
  }
}
