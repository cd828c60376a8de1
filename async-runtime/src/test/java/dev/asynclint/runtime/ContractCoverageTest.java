package dev.asynclint.runtime;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ContractCoverageTest {
  @Test
  void eachStatementHasATest() throws IOException {
    List<Integer> statements =
        Pattern.compile("^(\\d+)\\. ", Pattern.MULTILINE)
            .matcher(Files.readString(Path.of("../docs/contract.md")))
            .results()
            .map(match -> Integer.valueOf(match.group(1)))
            .toList();
    Set<Integer> tested =
        Stream.of(
                SlotsAndResultsTest.class,
                OrderAndTimeoutsTest.class,
                RetriesTest.class,
                LifeCycleTest.class)
            .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
            .flatMap(method -> Stream.ofNullable(method.getAnnotation(Contract.class)))
            .map(Contract::value)
            .collect(Collectors.toSet());

    assertThat(statements).isNotEmpty();
    assertThat(tested).containsExactlyElementsIn(statements);
  }
}
