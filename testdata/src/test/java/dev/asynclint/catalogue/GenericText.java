package dev.asynclint.catalogue;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.signature.SignatureReader;
import org.objectweb.asm.signature.SignatureVisitor;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** The generic signature of a class or a method, as text with no spaces and no wildcard bounds. */
final class GenericText extends SignatureVisitor {
  final List<String> typeParameters = new ArrayList<>();
  final List<String> supertypes = new ArrayList<>();
  final List<String> parameters = new ArrayList<>();
  String result = "";

  private GenericText(String signature) {
    super(Opcodes.ASM9);
    new SignatureReader(signature).accept(this);
  }

  static GenericText of(ClassNode type) {
    String plain =
        Stream.concat(Stream.ofNullable(type.superName), type.interfaces.stream())
            .map(name -> "L" + name + ";")
            .collect(Collectors.joining());
    return new GenericText(type.signature != null ? type.signature : plain);
  }

  static GenericText of(MethodNode method) {
    GenericText text = new GenericText(method.signature != null ? method.signature : method.desc);
    if ((method.access & Opcodes.ACC_VARARGS) != 0) {
      text.parameters.add(
          text.parameters.remove(text.parameters.size() - 1).replaceFirst("\\[]$", "..."));
    }
    return text;
  }

  @Override
  public void visitFormalTypeParameter(String name) {
    typeParameters.add(name);
  }

  @Override
  public SignatureVisitor visitClassBound() {
    return new TypeText(bound -> {});
  }

  @Override
  public SignatureVisitor visitInterfaceBound() {
    return visitClassBound();
  }

  @Override
  public SignatureVisitor visitExceptionType() {
    return visitClassBound();
  }

  @Override
  public SignatureVisitor visitSuperclass() {
    return new TypeText(supertypes::add);
  }

  @Override
  public SignatureVisitor visitInterface() {
    return visitSuperclass();
  }

  @Override
  public SignatureVisitor visitParameterType() {
    return new TypeText(parameters::add);
  }

  @Override
  public SignatureVisitor visitReturnType() {
    return new TypeText(text -> result = text);
  }

  private static final class TypeText extends SignatureVisitor {
    private final Consumer<String> done;
    private final List<String> arguments = new ArrayList<>();
    private String name = "";

    TypeText(Consumer<String> done) {
      super(Opcodes.ASM9);
      this.done = done;
    }

    @Override
    public void visitBaseType(char descriptor) {
      done.accept(Type.getType(String.valueOf(descriptor)).getClassName());
    }

    @Override
    public void visitTypeVariable(String variable) {
      done.accept(variable);
    }

    @Override
    public SignatureVisitor visitArrayType() {
      return new TypeText(component -> done.accept(component + "[]"));
    }

    @Override
    public void visitClassType(String internalName) {
      name = internalName.replace('/', '.');
    }

    @Override
    public void visitInnerClassType(String inner) {
      name += "$" + inner;
      arguments.clear();
    }

    @Override
    public void visitTypeArgument() {
      arguments.add("?");
    }

    @Override
    public SignatureVisitor visitTypeArgument(char wildcard) {
      return new TypeText(arguments::add);
    }

    @Override
    public void visitEnd() {
      done.accept(arguments.isEmpty() ? name : name + "<" + String.join(",", arguments) + ">");
    }
  }
}
