package dev.asynclint.errorprone.javac;

import com.google.errorprone.util.ASTHelpers;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCMethodDecl;
import dev.asynclint.model.Body;
import dev.asynclint.model.Method;
import dev.asynclint.model.Span;
import dev.asynclint.model.Type;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** A method as javac's symbol, and its tree if it has one, describe it. */
final class SymbolMethod implements Method.Details {
  private final MethodSymbol symbol;
  private final SourceIndex.@Nullable Declaration source;
  private final TypeTable table;

  private @Nullable Set<List<Type>> bridged;
  private @Nullable Span span;

  SymbolMethod(MethodSymbol symbol, Type owner, TypeTable table) {
    this.symbol = symbol;
    this.source = owner instanceof SymbolType declared ? declared.declaration() : null;
    this.table = table;
  }

  Set<Method.Trait> traits() {
    Set<Modifier> modifiers = symbol.getModifiers();
    Set<Method.Trait> traits = EnumSet.allOf(Method.Trait.class);
    traits.removeIf(trait -> !modifiers.contains(Modifier.valueOf(trait.name())));
    return traits;
  }

  @Override
  public List<Type> parameterTypes() {
    return parameterTypesOf(symbol);
  }

  @Override
  public Type returnType() {
    return table.of(symbol.getReturnType());
  }

  @Override
  public List<Type> thrownTypes() {
    // What "throws X" stands for is not known here, and is often nothing.
    return symbol.getThrownTypes().stream()
        .filter(type -> type.getKind() != TypeKind.TYPEVAR)
        .map(table::of)
        .toList();
  }

  @Override
  public Set<String> annotations() {
    return symbol.getAnnotationMirrors().stream()
        .map(annotation -> annotation.type.tsym.name.toString())
        .collect(Collectors.toSet());
  }

  @Override
  public Set<List<Type>> bridgedParameterTypes() {
    if (bridged == null) {
      bridged =
          ASTHelpers.findSuperMethods(symbol, table.types()).stream()
              .map(this::parameterTypesOf)
              .collect(Collectors.toSet());
    }
    return bridged;
  }

  @Override
  public @Nullable Span span() {
    if (span == null && source != null) {
      JCMethodDecl tree = tree(source);
      span = tree == null ? Span.unwritten(source.file(), 0) : table.span(tree, source.file());
    }
    return span;
  }

  @Override
  public @Nullable Body translate() {
    if (source == null) {
      return null;
    }
    MemberTranslator translator = new MemberTranslator(table.method(symbol), source, table);
    JCMethodDecl tree = tree(source);
    return tree == null ? translator.implicitAccessor() : translator.method(tree);
  }

  private @Nullable JCMethodDecl tree(SourceIndex.Declaration owner) {
    for (JCTree member : owner.tree().defs) {
      if (member instanceof JCMethodDecl method && symbol.equals(method.sym)) {
        return method;
      }
    }
    return null;
  }

  private List<Type> parameterTypesOf(MethodSymbol method) {
    return method.type.getParameterTypes().stream().map(table::of).toList();
  }
}
