package dev.asynclint.errorprone.javac;

import com.google.errorprone.VisitorState;
import com.sun.tools.javac.api.JavacTrees;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Types;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCClassDecl;
import com.sun.tools.javac.tree.JCTree.JCCompilationUnit;
import com.sun.tools.javac.tree.JCTree.JCExpression;
import com.sun.tools.javac.tree.JCTree.JCLambda;
import com.sun.tools.javac.tree.JCTree.JCMemberReference;
import com.sun.tools.javac.tree.JCTree.JCMethodDecl;
import com.sun.tools.javac.tree.JCTree.JCMethodInvocation;
import com.sun.tools.javac.tree.JCTree.JCNewClass;
import com.sun.tools.javac.tree.JCTree.JCTry;
import com.sun.tools.javac.tree.TreeInfo;
import com.sun.tools.javac.tree.TreeScanner;
import com.sun.tools.javac.util.Name;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where the classes, closures and calls of the sources are, from one pass over them. */
final class SourceIndex {
  /**
   * A member with code.
   *
   * @param method null for a field's initializer or an initializer block
   */
  record Member(ClassSymbol owner, @Nullable MethodSymbol method, boolean isStatic) {}

  /**
   * A class's tree.
   *
   * @param host the member in which a local or anonymous class is written
   */
  record Declaration(JCClassDecl tree, UnitFile file, @Nullable Member host) {}

  /** A call of a method, which a try statement makes of {@code close}. */
  private record Use(Name method, Member caller) {}

  private final Types types;
  private final List<UnitFile> files = new ArrayList<>();
  private final Name close;
  private final Map<String, Declaration> declarations = new LinkedHashMap<>();
  private final Map<Symbol, List<Member>> closures = new LinkedHashMap<>();
  private final Map<Name, List<Use>> usesByOwner = new HashMap<>();
  private final Set<String> packages = new HashSet<>();
  private @Nullable Map<String, List<ClassSymbol>> subclasses;

  SourceIndex(Collection<JCCompilationUnit> units, VisitorState state) {
    types = state.getTypes();
    close = state.getNames().close;
    for (JCCompilationUnit unit : units) {
      packages.add(unit.packge.getQualifiedName().toString());
      UnitFile file = new UnitFile(unit, JavacTrees.instance(state.context).getSourcePositions());
      files.add(file);
      new Indexer(file).scan(unit.defs);
    }
  }

  @Nullable Declaration declaration(String binaryName) {
    return declarations.get(binaryName);
  }

  List<UnitFile> files() {
    return files;
  }

  Stream<Declaration> declarations() {
    return declarations.values().stream();
  }

  Set<String> packages() {
    return packages;
  }

  List<ClassSymbol> subclassesOf(String typeName) {
    if (subclasses == null) {
      Map<String, List<ClassSymbol>> all = new HashMap<>();
      for (Declaration declaration : declarations.values()) {
        ClassSymbol symbol = declaration.tree().sym;
        ancestors(symbol)
            .forEach(name -> all.computeIfAbsent(name, unused -> new ArrayList<>()).add(symbol));
      }
      subclasses = all;
    }
    return subclasses.getOrDefault(typeName, List.of());
  }

  List<Member> withClosuresOf(String typeName) {
    return closures.entrySet().stream()
        .filter(use -> ancestors(use.getKey()).contains(typeName))
        .flatMap(use -> use.getValue().stream())
        .toList();
  }

  List<Member> callersOf(List<Name> owners, Predicate<String> methodName) {
    return owners.stream()
        .flatMap(owner -> usesByOwner.getOrDefault(owner, List.of()).stream())
        .filter(use -> methodName.test(use.method().toString()))
        .map(Use::caller)
        .toList();
  }

  private List<String> ancestors(Symbol symbol) {
    return types.closure(symbol.type).stream()
        .map(type -> type.tsym.flatName().toString())
        .toList();
  }

  private final class Indexer extends TreeScanner {
    private final UnitFile file;
    private @Nullable Member member;

    Indexer(UnitFile file) {
      this.file = file;
    }

    @Override
    public void visitClassDef(JCClassDecl tree) {
      if (tree.sym == null) {
        return;
      }
      file.readSuppressions(tree, tree.mods);
      Member host = member;
      declarations.put(tree.sym.flatName().toString(), new Declaration(tree, file, host));
      for (JCTree part : tree.defs) {
        MethodSymbol method = part instanceof JCMethodDecl declared ? declared.sym : null;
        member =
            part instanceof JCClassDecl
                ? host
                : new Member(tree.sym, method, SymbolType.isStatic(part));
        scan(part);
      }
      member = host;
    }

    @Override
    public void visitMethodDef(JCMethodDecl tree) {
      file.readSuppressions(tree, tree.mods);
      super.visitMethodDef(tree);
    }

    @Override
    public void visitVarDef(JCTree.JCVariableDecl tree) {
      file.readSuppressions(tree, tree.mods);
      super.visitVarDef(tree);
    }

    @Override
    public void visitLambda(JCLambda tree) {
      noteClosure(tree);
      super.visitLambda(tree);
    }

    @Override
    public void visitReference(JCMemberReference tree) {
      noteClosure(tree);
      noteCall(tree.sym);
      super.visitReference(tree);
    }

    @Override
    public void visitApply(JCMethodInvocation tree) {
      noteCall(TreeInfo.symbol(tree.meth));
      super.visitApply(tree);
    }

    @Override
    public void visitNewClass(JCNewClass tree) {
      noteCall(tree.constructor);
      super.visitNewClass(tree);
    }

    @Override
    public void visitTry(JCTry tree) {
      for (JCTree resource : tree.resources) {
        noteUse(resource.type == null ? null : resource.type.tsym, close);
      }
      super.visitTry(tree);
    }

    private void noteClosure(JCExpression tree) {
      if (member != null && tree.type != null) {
        closures
            .computeIfAbsent(
                TypeTable.functionalInterface(tree.type, types).tsym, unused -> new ArrayList<>())
            .add(member);
      }
    }

    private void noteCall(@Nullable Symbol method) {
      if (method != null) {
        noteUse(method.owner, method.name);
      }
    }

    private void noteUse(@Nullable Symbol owner, Name method) {
      if (member != null && owner != null) {
        usesByOwner
            .computeIfAbsent(owner.flatName(), unused -> new ArrayList<>())
            .add(new Use(method, member));
      }
    }
  }
}
