package dev.asynclint.scanner.files;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * What one build file says.
 *
 * @param flinkVersions those of its dependencies on Flink, as written
 * @param encodings those that it gives the compiler, as written
 * @param parent the folder of a parent POM that it names by a path
 */
record BuildFile(
    List<String> flinkVersions,
    List<String> encodings,
    Map<String, List<String>> variables,
    @Nullable Path parent) {
  /** The artifacts that are released with Flink itself; connectors have versions of their own. */
  private static final String CORE =
      "flink-(?:streaming-(?:java|scala)|clients|core|java|runtime|table-(?:api|common|runtime|planner))[^:'\"\\s]*";

  private static final Pattern GRADLE_DEPENDENCY =
      Pattern.compile(
          "org\\.apache\\.flink(?::"
              + CORE
              + ":|['\"]\\s*,\\s*name\\s*[:=]\\s*['\"]"
              + CORE
              + "['\"]\\s*,\\s*version\\s*[:=]\\s*['\"])([^'\":]+)");
  private static final Pattern GRADLE_VARIABLE =
      Pattern.compile("\\b(\\w++)\\s*=\\s*['\"]?([^'\"\\s]+)");
  private static final Pattern GRADLE_ENCODING =
      Pattern.compile(
          "\\boptions(?:\\*?\\.|\\s*\\{[^{}]*?\\b)(?:encoding|setEncoding)\\s*[=(]?\\s*['\"]([^'\"]+)");
  private static final Pattern MODULE =
      Pattern.compile(
          "<(?:module|subproject)>\\s*(?:\\$\\{(?:project\\.)?basedir}/)?([^<$]+?)(?:/[^/<]*\\.xml)?\\s*</"
              + "|\\bprojectDir\\s*=[^'\"\\n]*['\"](?:\\$\\{?(?:rootDir|settingsDir)}?/)?([^'\"$]+)['\"]");
  private static final Pattern FLAT_MODULES =
      Pattern.compile("\\bincludeFlat\\b[\\s(]*+((?:['\"][^'\"]++['\"][\\s,]*+)++)");
  private static final List<String> LIST_MODULES =
      List.of("pom.xml", "settings.gradle", "settings.gradle.kts");
  private static final long MAX_BYTES = 1 << 20;

  /** One that cannot be read is taken to name a version that is not known. */
  static List<BuildFile> in(Path folder) {
    List<BuildFile> builds = new ArrayList<>();
    for (String name :
        List.of("pom.xml", "build.gradle", "build.gradle.kts", "gradle.properties")) {
      Path file = folder.resolve(name);
      try {
        if (Files.isRegularFile(file) && Files.size(file) <= MAX_BYTES) {
          builds.add(name.equals("pom.xml") ? maven(file) : gradle(file));
        }
      } catch (IOException | SAXException | ParserConfigurationException e) {
        builds.add(new BuildFile(List.of("unreadable"), List.of(), Map.of(), null));
      }
    }
    return builds;
  }

  /** Whether a build file beside the folder says that modules or sources lie in it. */
  static boolean namesSourcesIn(Path folder) {
    String name = Pattern.quote(String.valueOf(folder.getFileName()));
    Pattern naming =
        Pattern.compile(
            "<(?:module|sourceDirectory)>\\s*(?:\\./|\\$\\{(?:project\\.)?basedir}/)?%1$s[/<](?!generated)|\\binclude\\b[^=]*?['\"]:?%1$s[:/'\"]"
                .concat("|\\bprojectDir\\s*=.*?['\"](?:\\./|\\$\\{?\\w+}?/)?%1$s[/'\"]")
                .formatted(name));
    return LIST_MODULES.stream()
        .map(folder::resolveSibling)
        .anyMatch(file -> naming.matcher(textOf(file)).find());
  }

  /** The modules that the folder's build files give a path for, as they write it. */
  static List<String> modulesOf(Path folder) {
    List<String> paths = new ArrayList<>();
    for (String name : LIST_MODULES) {
      String text =
          new String(
                  textOf(folder.resolve(name)).getBytes(StandardCharsets.ISO_8859_1),
                  StandardCharsets.UTF_8)
              .replace('\\', '/')
              .replaceAll(
                  name.endsWith(".xml") ? "(?s)<!--.*?-->" : "(?sm)^\\h*(//[^\\n]*|/\\*.*?\\*/)",
                  "");
      MODULE
          .matcher(text)
          .results()
          .forEach(match -> paths.add(match.group(match.group(1) != null ? 1 : 2)));
      FLAT_MODULES
          .matcher(text)
          .results()
          .flatMap(match -> Stream.of(match.group(1).split("['\"\\s,]+")).skip(1))
          .forEach(sibling -> paths.add("../" + sibling));
    }
    return paths;
  }

  private static String textOf(Path file) {
    try {
      return Files.isRegularFile(file) && Files.size(file) <= MAX_BYTES
          ? Files.readString(file, StandardCharsets.ISO_8859_1)
          : "";
    } catch (IOException e) {
      return "";
    }
  }

  private static BuildFile maven(Path file)
      throws IOException, SAXException, ParserConfigurationException {
    DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
    factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
    DocumentBuilder parser = factory.newDocumentBuilder();
    parser.setErrorHandler(new DefaultHandler());
    Document pom = parser.parse(file.toFile());
    List<String> versions =
        elements(pom.getElementsByTagName("dependency"))
            .filter(
                dependency ->
                    children(dependency, "artifactId").anyMatch(name -> name.matches(CORE)))
            .flatMap(dependency -> children(dependency, "version"))
            .toList();
    List<String> encodings =
        elements(pom.getElementsByTagName("plugin"))
            .filter(
                plugin -> children(plugin, "artifactId").anyMatch("maven-compiler-plugin"::equals))
            .flatMap(plugin -> elements(plugin.getElementsByTagName("encoding")))
            .map(encoding -> encoding.getTextContent().strip())
            .toList();
    return new BuildFile(
        versions,
        encodings,
        elements(pom.getElementsByTagName("properties"))
            .flatMap(all -> elements(all.getChildNodes()))
            .collect(
                Collectors.groupingBy(
                    Element::getTagName,
                    Collectors.mapping(
                        each -> each.getTextContent().strip(), Collectors.toList()))),
        elements(pom.getElementsByTagName("relativePath"))
            .map(path -> path.getTextContent().strip().replace('\\', '/'))
            .filter(path -> path.matches("[\\p{L}\\d./ _-]+"))
            .map(path -> file.resolveSibling(path.replaceFirst("[^/]*\\.xml$", "")).normalize())
            .findFirst()
            .orElse(null));
  }

  private static BuildFile gradle(Path file) throws IOException {
    String text =
        Files.readString(file, StandardCharsets.ISO_8859_1).replaceAll("(?m)^\\h*(//|#).*", "");
    return new BuildFile(
        GRADLE_DEPENDENCY.matcher(text).results().map(match -> match.group(1)).toList(),
        GRADLE_ENCODING.matcher(text).results().map(match -> match.group(1)).toList(),
        GRADLE_VARIABLE
            .matcher(text)
            .results()
            .collect(
                Collectors.groupingBy(
                    match -> match.group(1),
                    Collectors.mapping(match -> match.group(2), Collectors.toList()))),
        null);
  }

  private static Stream<String> children(Element parent, String tag) {
    return elements(parent.getChildNodes())
        .filter(child -> child.getTagName().equals(tag))
        .map(child -> child.getTextContent().strip());
  }

  private static Stream<Element> elements(NodeList nodes) {
    return IntStream.range(0, nodes.getLength())
        .mapToObj(nodes::item)
        .filter(Element.class::isInstance)
        .map(Element.class::cast);
  }
}
