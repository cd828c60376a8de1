package dev.asynclint.judge;

import dev.asynclint.plugin.Javac;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The front ends in two jars, each run as a user runs it, in a process of its own. */
record OtherBuild(Path pluginJar, Path commandLineJar) {
  private static final Pattern JAVAC_LINE =
      Pattern.compile(
          "(?<file>\\w+\\.java):(?<line>\\d+): (?<level>\\w+): \\[(?<rule>Async\\w+)] (?<message>.*)");
  private static final Pattern GITHUB_LINE =
      Pattern.compile(
          "::(?<level>\\w+) file=.*?(?<file>\\w+\\.java),line=(?<line>\\d+).*?title=(?<rule>\\w+).*?::(?<message>.*)");

  Map<String, FrontEnd> frontEnds() {
    return Map.of("plugin", this::compile, "scanner", this::scan);
  }

  private List<Finding> compile(Batch batch) throws IOException, InterruptedException {
    String libraries =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .filter(
                entry ->
                    entry.endsWith(".jar")
                        && !Path.of(entry).getFileName().toString().startsWith("asynclint"))
            .collect(Collectors.joining(File.pathSeparator));
    String checks = Javac.RULES.stream().map(rule -> " -Xep:" + rule).collect(Collectors.joining());
    List<String> arguments = new ArrayList<>(Files.readAllLines(Path.of("../.mvn/jvm.config")));
    arguments.addAll(
        List.of(
            "com.sun.tools.javac.Main",
            "-XDcompilePolicy=simple",
            "--should-stop=ifError=FLOW",
            "-XDaddTypeAnnotationsToSymbol=true",
            "-Xmaxerrs",
            "100000",
            "-Xmaxwarns",
            "100000",
            "-d",
            batch.root().resolve("target").toString(),
            "-cp",
            libraries,
            "-processorpath",
            pluginJar + File.pathSeparator + libraries,
            "-Xplugin:ErrorProne -XepDisableAllChecks" + checks));
    batch.files().forEach(file -> arguments.add(file.toString()));
    return java(arguments, JAVAC_LINE);
  }

  private List<Finding> scan(Batch batch) throws IOException, InterruptedException {
    return java(
        List.of(
            "-jar",
            commandLineJar.toString(),
            "check",
            "--format",
            "github",
            batch.root().toString()),
        GITHUB_LINE);
  }

  private static List<Finding> java(List<String> arguments, Pattern finding)
      throws IOException, InterruptedException {
    // One batch is over before the optimising compiler would pay off.
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC"));
    command.addAll(arguments);
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    List<Finding> findings = new ArrayList<>();
    for (Matcher line = finding.matcher(output); line.find(); ) {
      String level = line.group("level").toLowerCase(Locale.ROOT).replace("notice", "note");
      findings.add(
          new Finding(
              line.group("file"),
              Long.parseLong(line.group("line")),
              level,
              line.group("rule"),
              line.group("message")));
    }
    // Exit code 1 means errors. With none among the findings, the front end itself has failed.
    int expected = findings.stream().anyMatch(each -> each.level().equals("error")) ? 1 : 0;
    if (process.waitFor() != expected) {
      throw new IOException("The front end failed:\n" + output);
    }
    return findings;
  }
}
