package dev.asynclint.spelling;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.ElementFilter;

/** Another way to spell the same code. Each gives no edit where it does not apply. */
enum Rewrite {
  RENAME {
    @Override
    List<Attributed.Edit> at(TreePath path, Attributed file) {
      if (!(path.getLeaf() instanceof VariableTree variable)
          || !isLocal(file.element(path))
          || file.end(variable) < 0) {
        return List.of();
      }
      String old = variable.getName().toString();
      int from =
          Math.max(
              file.start(variable), variable.getType() == null ? 0 : file.end(variable.getType()));
      int at = file.text().indexOf(old, from);
      return Stream.concat(
              Stream.of(new Attributed.Edit(at, at + old.length(), "v" + at)),
              uses(path, file).map(use -> file.replace(use, "v" + at)))
          .toList();
    }
  },

  ALIAS_THE_RESULT {
    @Override
    List<Attributed.Edit> at(TreePath path, Attributed file) {
      if (!(path.getLeaf() instanceof VariableTree variable)
          || !(path.getParentPath().getLeaf() instanceof MethodTree method)
          || method.getBody() == null
          || method.getReturnType() == null
          || !variable.getType().toString().startsWith("ResultFuture<")) {
        return List.of();
      }
      int body = file.start(method.getBody()) + 1;
      return Stream.concat(
              Stream.of(
                  new Attributed.Edit(
                      body,
                      body,
                      variable.getType() + " alias" + body + " = " + variable.getName() + ";")),
              uses(path, file).map(use -> file.replace(use, "alias" + body)))
          .toList();
    }
  },

  INVERT_A_CONDITION {
    @Override
    List<Attributed.Edit> at(TreePath path, Attributed file) {
      if (!(path.getLeaf() instanceof IfTree branch)
          || file.below(path)
              .anyMatch(part -> part.getLeaf() instanceof com.sun.source.tree.BindingPatternTree)) {
        return List.of();
      }
      String otherwise =
          branch.getElseStatement() == null ? "" : file.text(branch.getElseStatement());
      return List.of(
          file.replace(
              branch,
              "if (!"
                  + file.text(branch.getCondition())
                  + ") {"
                  + otherwise
                  + "\n} else "
                  + file.text(branch.getThenStatement())));
    }
  },

  LAMBDA_TO_ANONYMOUS_CLASS {
    @Override
    List<Attributed.Edit> at(TreePath path, Attributed file) {
      if (!(path.getLeaf() instanceof LambdaExpressionTree lambda)
          || !(file.type(path) instanceof DeclaredType type)
          || !isDenotable(type)
          || file.text(lambda).contains("this")) {
        return List.of();
      }
      ExecutableElement method =
          ElementFilter.methodsIn(file.members(type)).stream()
              .filter(
                  each ->
                      each.getModifiers().contains(Modifier.ABSTRACT)
                          && !each.getSimpleName().contentEquals("equals"))
              .findFirst()
              .orElseThrow();
      ExecutableType shape = file.asMemberOf(type, method);
      String parameters =
          IntStream.range(0, lambda.getParameters().size())
              .mapToObj(
                  i ->
                      shape.getParameterTypes().get(i)
                          + " "
                          + lambda.getParameters().get(i).getName())
              .collect(Collectors.joining(", "));
      String body =
          lambda.getBody() instanceof BlockTree
              ? file.text(lambda.getBody())
              : "{"
                  + (shape.getReturnType().getKind() == TypeKind.VOID ? "" : "return ")
                  + file.text(lambda.getBody())
                  + ";}";
      boolean hidesAMethod =
          file.members(type).stream()
              .anyMatch(
                  member ->
                      Pattern.compile("(?<![.\\w])" + member.getSimpleName() + "\\(")
                          .matcher(body)
                          .find());
      String thrown = shape.getThrownTypes().isEmpty() ? "" : " throws " + shape.getThrownTypes();
      return hidesAMethod
          ? List.of()
          : List.of(
              file.replace(
                  lambda,
                  "new %s() { public %s %s(%s)%s %s }"
                      .formatted(
                          type,
                          shape.getReturnType(),
                          method.getSimpleName(),
                          parameters,
                          thrown,
                          body)));
    }
  },

  EXTRACT_A_HELPER {
    @Override
    List<Attributed.Edit> at(TreePath path, Attributed file) {
      TreePath host =
          Stream.iterate(path, Objects::nonNull, TreePath::getParentPath)
              .filter(
                  outer ->
                      outer.getParentPath() != null
                          && outer.getParentPath().getLeaf() instanceof ClassTree)
              .findFirst()
              .orElse(null);
      if (!(path.getLeaf() instanceof ExpressionStatementTree statement)
          || !(statement.getExpression() instanceof MethodInvocationTree)
          || host == null
          || !(host.getLeaf() instanceof MethodTree method)
          || method.getReturnType() == null
          || !method.getTypeParameters().isEmpty()
          || method.getModifiers().toString().contains("Suppress")) {
        return List.of();
      }
      List<Element> inside =
          file.below(path)
              .filter(part -> part.getLeaf() instanceof VariableTree)
              .map(file::element)
              .toList();
      List<Element> given =
          file.below(path)
              .filter(part -> part.getLeaf() instanceof IdentifierTree)
              .map(file::element)
              .filter(element -> isLocal(element) && !inside.contains(element))
              .distinct()
              .toList();
      boolean isSelfContained =
          given.stream().allMatch(local -> isDenotable(local.asType()))
              && file.below(path)
                  .noneMatch(
                      part ->
                          part.getLeaf().getKind().name().matches(".*(ASSIGNMENT|CREMENT)")
                              || (file.element(part) instanceof ExecutableElement called
                                  && !called.getThrownTypes().isEmpty()));
      String name = "helper" + file.start(statement);
      int end = file.end(method);
      return !isSelfContained
          ? List.of()
          : List.of(
              file.replace(
                  statement,
                  name
                      + given.stream()
                          .map(Element::getSimpleName)
                          .collect(Collectors.joining(", ", "(", ");"))),
              new Attributed.Edit(
                  end,
                  end,
                  "\nprivate %svoid %s(%s) { %s\n}"
                      .formatted(
                          method.getModifiers().getFlags().contains(Modifier.STATIC)
                              ? "static "
                              : "",
                          name,
                          given.stream()
                              .map(local -> local.asType() + " " + local)
                              .collect(Collectors.joining(", ")),
                          file.text(statement))));
    }
  };

  abstract List<Attributed.Edit> at(TreePath path, Attributed file);

  private static boolean isLocal(Element element) {
    return element != null
        && Set.of(
                ElementKind.LOCAL_VARIABLE,
                ElementKind.PARAMETER,
                ElementKind.EXCEPTION_PARAMETER,
                ElementKind.RESOURCE_VARIABLE,
                ElementKind.BINDING_VARIABLE)
            .contains(element.getKind());
  }

  private static boolean isDenotable(Object type) {
    return !type.toString().matches(".*(capture|<anonymous|&|\\|).*")
        && !type.toString().matches("[A-Z]\\w+");
  }

  private static Stream<Tree> uses(TreePath declaration, Attributed file) {
    Element variable = file.element(declaration);
    return file.all().stream()
        .filter(
            part ->
                part.getLeaf() instanceof IdentifierTree use
                    && use.getName().equals(variable.getSimpleName())
                    && variable.equals(file.element(part)))
        .map(TreePath::getLeaf);
  }
}
