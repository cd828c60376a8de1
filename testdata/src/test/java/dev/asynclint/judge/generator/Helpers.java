package dev.asynclint.judge.generator;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Moves code into methods of any name and length, in the same class or in another. */
final class Helpers {
  private Helpers() {}

  /** Writes the method, and returns a call of it. */
  static String call(Scope s, String type, Function<Scope, String> body) {
    Scope inside = enter(s);
    return declare(s, inside, type, body.apply(inside));
  }

  /** The same for a body that uses no field, and so may be static. */
  static String callPure(Scope s, String type, Function<Scope, String> body) {
    Scope inside = s.inMethodOf(s.draft().oneIn(3) ? s.draft().utilities : s.owner());
    return declare(s, inside, type, body.apply(inside));
  }

  static Scope enter(Scope s) {
    return s.inMethodOf(s.draft().oneIn(4) ? s.draft().service : s.owner());
  }

  static String declare(Scope caller, Scope inside, String type, String body) {
    Draft draft = caller.draft();
    String padded = (draft.oneIn(3) ? padding(inside, 1 + draft.below(14)) : "") + body;
    Set<String> words = ClassText.wordsOf(padded);
    List<Scope.Variable> used =
        caller.variables().stream().filter(each -> words.contains(each.name())).toList();
    ClassText owner = inside.owner();
    boolean isStatic = owner.equals(draft.utilities);
    boolean isOwn = owner.equals(caller.owner());
    String name = draft.methodName();
    owner.add(
        "%s%s%s %s(%s) {\n%s}\n"
            .formatted(
                isOwn ? draft.anyOf("private ", "private ", "") : "",
                isStatic ? "static " : "",
                type,
                name,
                parameters(used),
                padded));
    String receiver = isOwn ? "" : (isStatic ? owner.name : caller.owner().reach(owner)) + ".";
    return receiver + name + "(" + arguments(used) + ")";
  }

  static String parameters(List<Scope.Variable> variables) {
    return variables.stream()
        .map(each -> each.type() + " " + each.name())
        .collect(Collectors.joining(", "));
  }

  static String arguments(List<Scope.Variable> variables) {
    return variables.stream().map(Scope.Variable::name).collect(Collectors.joining(", "));
  }

  /** Statements that change no outcome. */
  static String padding(Scope s, int statements) {
    StringBuilder code = new StringBuilder();
    for (int i = 0; i < statements; i++) {
      code.append(
          s.draft()
              .anyOf(
                  "LOG.debug(\"at {}\", order.getKey());\n",
                  "LOG.trace(\"step\");\n",
                  "int %s = order.getKey().length() * 31;\n",
                  "String %s = \"shop/\" + order.getKey();\n",
                  "if (LOG.isDebugEnabled()) {\nLOG.debug(\"seen\");\n}\n",
                  "for (int %1$s = 0; %1$s < 2; %1$s++) {\nLOG.trace(\"round {}\", %1$s);\n}\n")
              .formatted(s.name("detail")));
    }
    return code.toString();
  }
}
