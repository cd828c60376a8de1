package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.confidence.Assumption;
import dev.asynclint.analysis.symbolic.Heap;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.symbolic.Terms;
import dev.asynclint.catalogue.Meaning;
import dev.asynclint.model.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The catalogued calls on collections, maps, streams and optionals that run no function. */
final class ContainerCalls {
  private final Machine machine;

  ContainerCalls(Machine machine) {
    this.machine = machine;
  }

  /** Fills a new container. */
  Term of(Term container, List<Term> elements, State state) {
    Map<Object, Term> slots = new LinkedHashMap<>();
    for (int i = 0; i < elements.size(); i++) {
      slots.put(new Heap.Index(machine.terms.constant(i)), elements.get(i));
    }
    slots.put(Heap.Slot.SIZE, machine.terms.constant(elements.size()));
    state.heap.replace(container, slots);
    return container;
  }

  Term sizeOf(Term container, State state) {
    Term written = state.heap.written(container, Heap.Slot.SIZE);
    return written != null
        ? written
        : container.isConstant()
            ? machine.terms.length(container)
            : machine.terms.apply(
                Term.Operator.LENGTH,
                state.heap.withVersion(container),
                null,
                Term.Trait.NEVER_NULL,
                Term.Trait.COUNT);
  }

  Term isEmpty(Term container, State state) {
    return machine.terms.equal(sizeOf(container, state), machine.terms.constant(0));
  }

  Term element(Term container, Term index, State state) {
    Heap.Index slot = new Heap.Index(state.facts.simplest(index));
    if (state.heap.written(container, slot) == null && container.is(Term.Trait.ALLOCATED)) {
      machine.obligations.escape(
          state.heap.slotsOf(container).values().stream()
              .filter(held -> machine.obligations.areHeldBy(List.of(held), state))
              .toList(),
          state);
    }
    return state.heap.read(container, slot);
  }

  /** The elements that the path has seen go in. */
  List<Term> knownElements(Term container, State state) {
    return state.heap.slotsOf(container).entrySet().stream()
        .filter(
            slot ->
                slot.getKey() instanceof Heap.Index
                    || slot.getKey() instanceof Heap.Key
                    || slot.getKey() instanceof Heap.Held)
        .map(Map.Entry::getValue)
        .distinct()
        .toList();
  }

  /** A new container of this size, whose elements are made in some way from the sources. */
  Term opaque(Invocation call, @Nullable Term size, List<Term> sources, State state) {
    Term container = machine.allocate(call.place());
    state.heap.replace(
        container,
        Map.of(
            Heap.Slot.VERSION,
            machine.fresh(
                call.place(),
                Machine.Role.VERSION,
                sources,
                sources.stream()
                        .anyMatch(
                            source ->
                                source.is(Term.Trait.SHARED)
                                    && !source.is(Term.Trait.OF_THE_RECORD))
                    ? Term.Trait.SHARED
                    : Term.Trait.OF_THE_RECORD)));
    sources.forEach(
        source ->
            knownElements(source, state)
                .forEach(held -> state.heap.write(container, new Heap.Held(held), held)));
    Stream.ofNullable(size).forEach(known -> state.heap.write(container, Heap.Slot.SIZE, known));
    return container;
  }

  /** Null for any other call. */
  @Nullable List<Exit> run(Meaning meaning, Invocation call, State state) {
    Terms terms = machine.terms;
    List<Term> operands = call.operands();
    List<Term> arguments = call.arguments();
    Term subject = operands.isEmpty() ? terms.nothing() : operands.get(0);
    Term last = operands.isEmpty() ? subject : operands.get(operands.size() - 1);
    Term first = terms.constant(0);
    Term value;
    switch (meaning) {
      case SIZE -> value = sizeOf(subject, state);
      case TESTS_EMPTY -> value = isEmpty(subject, state);
      case TESTS_NOT_EMPTY -> value = terms.not(isEmpty(subject, state));
      case LISTS, LISTS_NON_NULL -> {
        if (meaning == Meaning.LISTS_NON_NULL
            && arguments.stream().anyMatch(each -> state.facts.simplest(each).isNull())) {
          return machine.checks.listOfNull(call, state);
        }
        value =
            isAnArray(call, state)
                ? copy(call, last, state)
                : of(machine.allocate(call.place()), arguments, state);
      }
      case COPIES -> {
        if (call.receiver() != null) {
          return null;
        }
        value =
            arguments.size() == 1 && !call.call().parameterType(0).name().equals("int")
                ? copy(call, last, state)
                : of(machine.allocate(call.place()), List.of(), state);
      }
      case VIEWS -> value = subject;
      case COLLECTS ->
          value =
              state.heap.written(last, Heap.Slot.SIZE) != null ? copy(call, subject, state) : null;
      case REARRANGES -> value = opaque(call, sizeOf(subject, state), List.of(subject), state);
      case THINS -> {
        return machine.decisions.fork(
            isEmpty(subject, state),
            state,
            (way, isEmpty) ->
                List.of(Exit.returning(way, isEmpty ? subject : thinned(call, subject, way))));
      }
      case WRAPS_NULLABLE -> {
        return machine.decisions.fork(
            terms.isNull(last),
            state,
            (way, isNull) ->
                List.of(
                    Exit.returning(
                        way,
                        of(
                            machine.allocate(call.place()),
                            isNull ? List.of() : List.of(last),
                            way))));
      }
      case KEEPS_ONE -> {
        return machine.decisions.fork(
            isEmpty(subject, state),
            state,
            (way, isEmpty) ->
                List.of(
                    Exit.returning(
                        way,
                        of(
                            machine.allocate(call.place()),
                            isEmpty ? List.of() : List.of(element(subject, first, way)),
                            way))));
      }
      case GETS_ELEMENT -> {
        List<Exit> exits = new ArrayList<>(machine.unseen.exceptions(call, state));
        exits.add(Exit.returning(state, element(subject, last, state)));
        return exits;
      }
      case GETS_FIRST_OR_ELSE, TAKES_FIRST -> {
        return firstOrElse(call, subject, meaning == Meaning.TAKES_FIRST, state);
      }
      case ITERATES -> {
        value = machine.allocate(call.place());
        state.heap.replace(value, Map.of(Heap.Slot.SOURCE, subject, Heap.Slot.POSITION, first));
      }
      case TESTS_NEXT, GETS_NEXT -> value = step(subject, meaning == Meaning.GETS_NEXT, state);
      case ADDS -> {
        add(subject, last, call, state);
        value = terms.constant(true);
      }
      case ADDS_ALL -> {
        Term count = state.facts.simplest(sizeOf(last, state));
        if (count.constant() instanceof Long known
            && !call.call().receiverType().isA("java.util.Map")
            && known <= InlineCalls.MAX_ELEMENTS) {
          for (int i = 0; i < known; i++) {
            add(subject, element(last, terms.constant(i), state), call, state);
          }
        } else {
          boolean wasEmpty = state.facts.imply(isEmpty(subject, state));
          change(subject, call, state);
          if (wasEmpty) {
            state.heap.write(subject, Heap.Slot.SIZE, count);
          }
        }
        value = machine.fresh(call.place(), Machine.Role.VALUE, operands);
      }
      case REMOVES_AT -> {
        value = element(subject, last, state);
        remove(subject, call, state);
      }
      case CLEARS -> {
        change(subject, call, state);
        state.heap.write(subject, Heap.Slot.SIZE, first);
        value = terms.nothing();
      }
      case CHANGES -> {
        if (!call.site().handlers().isEmpty()) {
          change(subject, call, state);
          return null;
        }
        change(subject, call, state);
        Term removed =
            terms.apply(
                new ValueCalls.Miss(true),
                state.heap.withVersion(subject),
                null,
                Term.Trait.OF_THE_RECORD);
        value =
            call.call().method().returnType().name().equals("boolean")
                ? terms.not(terms.isNull(removed))
                : machine.fresh(
                    call.place(), Machine.Role.VALUE, operands, Term.Trait.OF_THE_RECORD);
      }
      case GETS_BY_KEY -> {
        Term found = lookUp(subject, operands.get(1), call, state);
        if (arguments.size() > 1) {
          return machine.decisions.fork(
              terms.isNull(found),
              state,
              (way, isNull) -> List.of(Exit.returning(way, isNull ? last : found)));
        }
        value = found;
      }
      case TESTS_KEY -> value = terms.not(terms.isNull(lookUp(subject, last, call, state)));
      case PUTS -> {
        value = lookUp(subject, operands.get(1), call, state);
        put(subject, operands.get(1), last, call, state);
      }
      case PUTS_IF_ABSENT -> {
        return putIfAbsent(call, subject, state);
      }
      case REMOVES_KEY -> {
        value = lookUp(subject, last, call, state);
        change(subject, call, state);
        state.heap.write(subject, new Heap.Key(last), terms.nothing());
      }
      default -> value = null;
    }
    return value == null ? null : List.of(Exit.returning(state, value));
  }

  Term lookUp(Term map, Term key, Invocation call, State state) {
    Term written = state.heap.written(map, new Heap.Key(key));
    if (written != null) {
      return written;
    }
    boolean isSurelyAbsent =
        state.heap.knowsAllOf(map)
            && state.heap.slotsOf(map).keySet().stream()
                .allMatch(
                    slot ->
                        slot == Heap.Slot.SIZE
                            || (slot instanceof Heap.Key other
                                && other.key().isConstant()
                                && key.isConstant()));
    if (!isSurelyAbsent && map.is(Term.Trait.ALLOCATED)) {
      machine.obligations.escape(
          knownElements(map, state).stream()
              .filter(held -> machine.obligations.areHeldBy(List.of(held), state))
              .toList(),
          state);
    }
    return isSurelyAbsent
        ? machine.terms.nothing()
        : machine.terms.apply(
            new ValueCalls.Miss(machine.scope.meaning(call.call()) == Meaning.REMOVES_KEY),
            Stream.concat(state.heap.withVersion(map).stream(), Stream.of(key)).toList(),
            call.site().returned());
  }

  /** Two keys that are not known to be the same are taken to differ. */
  void put(Term map, Term key, Term value, Invocation call, State state) {
    if (state.heap.written(map, new Heap.Key(key)) == null) {
      state.heap.write(map, Heap.Slot.SIZE, machine.terms.plus(sizeOf(map, state), 1));
    }
    machine.checks.change(map, call, state);
    if (!value.isNull()) {
      state.facts =
          Objects.requireNonNullElse(
              state.facts.assuming(machine.terms.isNull(value), false), state.facts);
    }
    machine.obligations.store(map, new Heap.Key(key), value, state);
  }

  private List<Exit> putIfAbsent(Invocation call, Term subject, State state) {
    Terms terms = machine.terms;
    List<Term> arguments = call.arguments();
    boolean isSet = arguments.size() == 1;
    Term found = lookUp(subject, arguments.get(0), call, state);
    if (isSet && call.isDiscarded()) {
      put(subject, arguments.get(0), arguments.get(0), call, state);
      return List.of(Exit.returning(state, terms.nothing()));
    }
    return machine.decisions.fork(
        terms.isNull(found),
        state,
        (way, isAbsent) -> {
          if (isAbsent) {
            put(
                subject,
                arguments.get(0),
                isSet ? terms.constant(true) : arguments.get(1),
                call,
                way);
          }
          return List.of(
              Exit.returning(
                  way, isSet ? terms.constant(isAbsent) : isAbsent ? terms.nothing() : found));
        });
  }

  private void add(Term container, Term element, Invocation call, State state) {
    Term size = state.facts.simplest(sizeOf(container, state));
    machine.checks.change(container, call, state);
    machine.obligations.store(container, new Heap.Index(size), element, state);
    state.heap.write(container, Heap.Slot.SIZE, machine.terms.plus(size, 1));
  }

  void change(Term container, Invocation call, State state) {
    machine.checks.change(container, call, state);
    machine.unseen.change(container, call.place(), call.arguments(), state);
    if (call.site().handlers().isEmpty()) {
      call.arguments().stream()
          .filter(given -> given.is(Term.Trait.ALLOCATED) || state.promises.containsKey(given))
          .forEach(
              given -> machine.obligations.store(container, new Heap.Held(given), given, state));
    }
  }

  private void remove(Term container, Invocation call, State state) {
    Term size = state.facts.simplest(sizeOf(container, state));
    change(container, call, state);
    state.heap.write(container, Heap.Slot.SIZE, machine.terms.plus(size, -1));
  }

  private Term copy(Invocation call, Term source, State state) {
    if (!state.heap.knowsAllOf(source)) {
      return opaque(call, sizeOf(source, state), List.of(source), state);
    }
    Term copy = machine.allocate(call.place());
    state.heap.replace(copy, state.heap.slotsOf(source));
    return copy;
  }

  private Term thinned(Invocation call, Term source, State state) {
    boolean keepsOne =
        call.arguments().size() == 1 && Long.valueOf(1).equals(call.arguments().get(0).constant());
    return keepsOne
        ? of(
            machine.allocate(call.place()),
            List.of(element(source, machine.terms.constant(0), state)),
            state)
        : opaque(
            call,
            machine.terms.plus(
                machine.fresh(
                    call.place(),
                    Machine.Role.COUNT,
                    List.of(source),
                    Term.Trait.COUNT,
                    Term.Trait.NEVER_NULL),
                1),
            List.of(source),
            state);
  }

  private List<Exit> firstOrElse(Invocation call, Term container, boolean takes, State state) {
    boolean wasTested = state.facts.imply(isEmpty(container, state));
    Term otherwise = call.arguments().isEmpty() ? machine.terms.nothing() : call.arguments().get(0);
    return machine.decisions.fork(
        isEmpty(container, state),
        state,
        (way, isEmpty) -> {
          if (isEmpty) {
            return List.of(
                Exit.returning(
                    otherwise.isNull() && (!wasTested || container.is(Term.Trait.ALLOCATED))
                        ? way.guessing(Assumption.EMPTY_OPTIONAL)
                        : way,
                    otherwise));
          }
          Term head = present(container, way);
          if (takes) {
            List<Term> known =
                way.heap.knowsAllOf(container) ? knownElements(container, way) : null;
            if (known != null
                && way.facts
                    .simplest(sizeOf(container, way))
                    .equals(machine.terms.constant(known.size()))) {
              of(container, known.subList(1, known.size()), way);
            } else {
              remove(container, call, way);
            }
          }
          return List.of(Exit.returning(way, head));
        });
  }

  /** The first element of an optional or a queue, which is never null. */
  Term present(Term container, State state) {
    Term head = element(container, machine.terms.constant(0), state);
    state.facts =
        Objects.requireNonNullElse(
            state.facts.assuming(machine.terms.isNull(head), false), state.facts);
    return head;
  }

  private Term step(Term iterator, boolean advances, State state) {
    Term source =
        Objects.requireNonNullElse(state.heap.written(iterator, Heap.Slot.SOURCE), iterator);
    Term position =
        Objects.requireNonNullElse(
            state.heap.written(iterator, Heap.Slot.POSITION), machine.terms.constant(0));
    if (!advances) {
      return machine.terms.less(position, sizeOf(source, state));
    }
    state.heap.write(iterator, Heap.Slot.POSITION, machine.terms.plus(position, 1));
    return element(source, position, state);
  }

  /** Whether the one argument of a method with variable arguments is their array. */
  private boolean isAnArray(Invocation call, State state) {
    if (call.arguments().size() != 1 || !call.call().parameterType(0).name().endsWith("[]")) {
      return false;
    }
    Term given = call.arguments().get(0);
    Type type = given.origin() != null ? given.origin().type() : machine.declaredTypes.get(given);
    return type == null
        ? given.is(Term.Trait.ALLOCATED) && state.heap.written(given, Heap.Slot.SIZE) != null
        : type.name().endsWith("[]");
  }
}
