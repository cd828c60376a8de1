package dev.asynclint.spelling;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;

/** Misleading names for about half of the methods whose bodies tell what they do. */
final class MethodNames {
  private static final List<String> POOL =
      List.of(
          "isOk",
          "readOk",
          "isClosed",
          "isDown",
          "init",
          "ensureReady",
          "querySync",
          "getBlocking",
          "onError",
          "onFinish",
          "cancel",
          "remove",
          "size",
          "setUp",
          "tryAcquire",
          "isDone",
          "lock",
          "unlock",
          "join",
          "shutdown",
          "add",
          "clear",
          "getAll",
          "build");

  /** Flink finds some of these by name, and the rest may be meant as overrides. */
  private static final Pattern FLINK_HOOKS =
      Pattern.compile(
          "open|close|eval|timeout|asyncInvoke|(initialize|snapshot)State|notifyCheckpointComplete");

  private static final Pattern JAVA_HOOKS =
      Pattern.compile("main|(read|write)Object|readObjectNoData|readResolve|writeReplace");

  private final JavacTask task;
  private final Map<ExecutableElement, MethodTree> declared = new LinkedHashMap<>();
  private final Set<ExecutableElement> called = new HashSet<>();

  /** A method with all that it overrides or is overridden by. */
  private final Map<ExecutableElement, Set<ExecutableElement>> families = new HashMap<>();

  /** The classes that have a method or call it unqualified, where a new name could clash. */
  private final Map<ExecutableElement, Set<TypeElement>> scopes = new HashMap<>();

  private final Map<TypeElement, Set<String>> taken = new HashMap<>();
  private final Map<ExecutableElement, String> names = new HashMap<>();

  MethodNames(List<Attributed> files, Random random) {
    task = files.get(0).task();
    files.forEach(file -> file.all().forEach(path -> note(path, file)));
    Set<ExecutableElement> decided = new HashSet<>();
    for (ExecutableElement method : declared.keySet()) {
      Set<ExecutableElement> family = family(method);
      if (decided.addAll(family) && mayRename(family) && random.nextBoolean()) {
        rename(family, random);
      }
    }
  }

  List<Attributed.Edit> in(Attributed file) {
    List<Attributed.Edit> edits = new ArrayList<>();
    for (TreePath path : file.all()) {
      if (namesAMethod(path.getLeaf())
          && file.element(path) instanceof ExecutableElement method
          && names.containsKey(method)) {
        String old = name(method);
        int at =
            path.getLeaf() instanceof MethodTree tree
                ? startOfName(tree, file)
                : file.end(path.getLeaf()) - old.length();
        // The old name stays in a comment, to find the method in its fixture.
        String was = path.getLeaf() instanceof MethodTree ? "/*" + old + "*/" : "";
        edits.add(new Attributed.Edit(at, at + old.length(), was + names.get(method)));
      }
    }
    return edits;
  }

  private void note(TreePath path, Attributed file) {
    Tree tree = path.getLeaf();
    if (tree instanceof ClassTree && file.element(path) instanceof TypeElement type) {
      noteMembers(type);
    } else if (namesAMethod(tree)
        && file.element(path) instanceof ExecutableElement method
        && method.getKind() == ElementKind.METHOD) {
      if (tree instanceof MethodTree declaration) {
        declared.put(method, declaration);
      } else {
        called.add(method);
      }
      if (tree instanceof IdentifierTree) {
        for (TreePath outer = path; outer != null; outer = outer.getParentPath()) {
          if (outer.getLeaf() instanceof ClassTree) {
            occupy((TypeElement) file.element(outer), method);
          }
        }
      }
    }
  }

  private void noteMembers(TypeElement type) {
    Map<String, List<ExecutableElement>> byName =
        supertypes(type)
            .flatMap(each -> ElementFilter.methodsIn(each.getEnclosedElements()).stream())
            .collect(Collectors.groupingBy(MethodNames::name));
    for (List<ExecutableElement> namesakes : byName.values()) {
      for (ExecutableElement method : namesakes) {
        occupy(type, method);
        for (ExecutableElement other : namesakes) {
          if (task.getElements().overrides(method, other, type)) {
            Set<ExecutableElement> family = family(method);
            family.addAll(family(other));
            family.forEach(member -> families.put(member, family));
          }
        }
      }
    }
  }

  private void occupy(TypeElement type, ExecutableElement method) {
    scopes.computeIfAbsent(method, unused -> new HashSet<>()).add(type);
    taken.computeIfAbsent(type, unused -> new HashSet<>()).add(name(method));
  }

  private boolean mayRename(Set<ExecutableElement> family) {
    return declared.keySet().containsAll(family)
        && family.stream().anyMatch(method -> declared.get(method).getBody() != null)
        && family.stream().noneMatch(method -> is(method, Modifier.NATIVE) || isHook(method))
        && family.stream()
            .anyMatch(
                method ->
                    called.contains(method)
                        || is(method, Modifier.PRIVATE)
                        || is(method, Modifier.STATIC));
  }

  private boolean isHook(ExecutableElement method) {
    TypeElement owner = (TypeElement) method.getEnclosingElement();
    return JAVA_HOOKS.matcher(name(method)).matches()
        || owner.getRecordComponents().stream().anyMatch(part -> method.equals(part.getAccessor()))
        || (FLINK_HOOKS.matcher(name(method)).matches()
            && supertypes(owner).anyMatch(type -> type.toString().startsWith("org.apache.flink.")));
  }

  private void rename(Set<ExecutableElement> family, Random random) {
    List<Set<String>> inUse =
        family.stream().flatMap(method -> scopes.get(method).stream()).map(taken::get).toList();
    List<String> pool = new ArrayList<>(POOL);
    Collections.shuffle(pool, random);
    pool.stream()
        .filter(name -> inUse.stream().noneMatch(scope -> scope.contains(name)))
        .findFirst()
        .ifPresent(
            name -> {
              inUse.forEach(scope -> scope.add(name));
              family.forEach(method -> names.put(method, name));
            });
  }

  private Set<ExecutableElement> family(ExecutableElement method) {
    return families.computeIfAbsent(method, unused -> new LinkedHashSet<>(List.of(method)));
  }

  private Stream<TypeElement> supertypes(TypeElement type) {
    return Stream.concat(
            Stream.of(type),
            task.getTypes().directSupertypes(type.asType()).stream()
                .flatMap(parent -> supertypes((TypeElement) task.getTypes().asElement(parent))))
        .distinct();
  }

  private static int startOfName(MethodTree method, Attributed file) {
    Matcher name =
        Pattern.compile(Pattern.quote(method.getName().toString()) + "\\s*\\(")
            .matcher(file.text());
    if (!name.find(file.end(method.getReturnType()))) {
      throw new AssertionError(method);
    }
    return name.start();
  }

  private static boolean namesAMethod(Tree tree) {
    return tree instanceof MethodTree
        || tree instanceof IdentifierTree
        || tree instanceof MemberSelectTree
        || tree instanceof MemberReferenceTree;
  }

  private static boolean is(ExecutableElement method, Modifier modifier) {
    return method.getModifiers().contains(modifier);
  }

  private static String name(ExecutableElement method) {
    return method.getSimpleName().toString();
  }
}
