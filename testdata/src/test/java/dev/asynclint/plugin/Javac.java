package dev.asynclint.plugin;

import static com.google.common.truth.Truth.assertWithMessage;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.Compiler;
import com.google.testing.compile.JavaFileObjects;
import dev.asynclint.Rule;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.annotation.processing.Processor;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;

/** Runs javac with Error Prone and the plugin, against real Flink and real clients. */
public final class Javac {
  public static final List<String> RULES = Rule.all().stream().map(Rule::name).toList();

  private static final Pattern CHECK = Pattern.compile("\\[(\\w+)] (.*)", Pattern.DOTALL);

  /** One diagnostic of a check. */
  public record Report(String file, long line, String level, String rule, String message) {
    /** As a fixture marks it. */
    public String mark() {
      return file + ":" + line + " " + level + ": " + rule;
    }

    public String verdict() {
      return level + ": " + rule;
    }
  }

  private Path output;
  private boolean showsWhatIsAbridged;
  private final List<File> classPath = new ArrayList<>();
  private final List<String> flags = new ArrayList<>();
  private final List<String> options = new ArrayList<>();
  private final List<Processor> processors = new ArrayList<>();

  public Javac() {
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      // The compiled fixtures must not stand in for sources that a test leaves out.
      if (entry.endsWith(".jar")) {
        classPath.add(new File(entry));
      }
    }
    // A check that is named but not loaded stops javac, so no test can pass for lack of the plugin.
    RULES.forEach(rule -> flags.add("-Xep:" + rule));
  }

  public static JavaFileObject source(String className, String text) {
    return JavaFileObjects.forSourceString(className, text);
  }

  public static JavaFileObject source(Path file) {
    try {
      return JavaFileObjects.forResource(file.toUri().toURL());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Javac withFlags(String... errorProneFlags) {
    flags.addAll(List.of(errorProneFlags));
    return this;
  }

  public Javac withOptions(String... javacOptions) {
    options.addAll(List.of(javacOptions));
    return this;
  }

  public Javac withLibrary(Path directoryOrJar) {
    classPath.add(0, directoryOrJar.toFile());
    return this;
  }

  /** Has {@link #check} also give the notes on code that was checked in part. */
  public Javac showingWhatIsAbridged() {
    showsWhatIsAbridged = true;
    return this;
  }

  public Javac withProcessor(Processor processor) {
    processors.add(processor);
    return this;
  }

  /** Has {@link #check} write what it compiles under the directory. */
  public Javac withOutput(Path directory) {
    output = directory;
    return withOptions("-d", directory.toString());
  }

  public List<Report> check(JavaFileObject... sources) {
    return check(List.of(sources));
  }

  /** The findings. Any error that is not a finding fails the test. */
  public List<Report> check(List<JavaFileObject> sources) {
    List<String> all =
        new ArrayList<>(
            List.of(
                "-XDcompilePolicy=simple",
                "--should-stop=ifError=FLOW",
                "-XDaddTypeAnnotationsToSymbol=true",
                "-Xmaxerrs",
                "10000",
                "-Xmaxwarns",
                "10000"));
    all.addAll(List.of("-processorpath", System.getProperty("java.class.path")));
    all.add("-Xplugin:ErrorProne -XepDisableAllChecks " + String.join(" ", flags));
    all.addAll(options);
    List<Report> reports = new ArrayList<>();
    Compilation compilation = compiler().withOptions(all).compile(sources);
    if (output != null) {
      write(compilation, output);
    }
    for (Diagnostic<? extends JavaFileObject> diagnostic : compilation.diagnostics()) {
      Matcher check = CHECK.matcher(diagnostic.getMessage(Locale.ROOT));
      if (diagnostic.getCode().endsWith("error.prone") && check.matches()) {
        String path = diagnostic.getSource().getName();
        String level = diagnostic.getKind().name().toLowerCase(Locale.ROOT);
        reports.add(
            new Report(
                path.substring(path.lastIndexOf('/') + 1),
                diagnostic.getLineNumber(),
                level,
                check.group(1),
                check.group(2)));
      } else if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
        throw new AssertionError(diagnostic.toString());
      }
    }
    reports.removeIf(
        report -> !showsWhatIsAbridged && report.verdict().equals("note: AsyncLintIncomplete"));
    return reports;
  }

  /** The names, without {@code .java}, of the files that javac alone rejects. */
  public Set<String> filesWithErrors(List<JavaFileObject> sources) {
    return compiler()
        .withOptions("--should-stop=ifError=FLOW", "-Xmaxerrs", "10000")
        .compile(sources)
        .errors()
        .stream()
        .map(error -> error.getSource().getName().replaceAll(".*/|\\.java", ""))
        .collect(Collectors.toSet());
  }

  /** Compiles without the plugin, and writes the class files under the directory. */
  public Path compileTo(Path directory, List<JavaFileObject> sources) throws IOException {
    Compilation compilation = compiler().withOptions(options).compile(sources);
    assertWithMessage("%s", compilation.errors())
        .that(compilation.status())
        .isEqualTo(Compilation.Status.SUCCESS);
    write(compilation, directory);
    return directory;
  }

  private static void write(Compilation compilation, Path directory) {
    for (JavaFileObject file : compilation.generatedFiles()) {
      Path target = directory.resolve(file.toUri().getPath().replace("/CLASS_OUTPUT/", ""));
      try (InputStream bytes = file.openInputStream()) {
        Files.createDirectories(target.getParent());
        Files.copy(bytes, target);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private Compiler compiler() {
    return Compiler.javac().withClasspath(classPath).withProcessors(processors);
  }
}
