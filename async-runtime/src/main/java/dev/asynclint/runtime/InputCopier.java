package dev.asynclint.runtime;

import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.typeutils.TypeExtractor;
import org.jspecify.annotations.Nullable;

/** Copies inputs with Flink's own serializers. */
final class InputCopier<T> {
  private final @Nullable TypeInformation<?> declared;
  private final Map<TypeInformation<?>, TypeSerializer<?>> serializers = new HashMap<>();

  InputCopier(@Nullable TypeInformation<?> declared) {
    this.declared = declared;
  }

  static <T> TypeSerializer<T> serializerOf(TypeInformation<T> type) {
    return type.createSerializer(new ExecutionConfig().getSerializerConfig());
  }

  Element<T> copy(Element<T> element) {
    return element instanceof Element.Value<T> record && record.value() != null
        ? new Element.Value<>(copy(record.value()), record.timestamp())
        : element;
  }

  @SuppressWarnings("unchecked") // The type is the value's own, or the one declared for it.
  T copy(T value) {
    TypeInformation<?> type = declared != null ? declared : typeOf(value);
    return ((TypeSerializer<T>) serializers.computeIfAbsent(type, InputCopier::serializerOf))
        .copy(value);
  }

  private static TypeInformation<?> typeOf(Object value) {
    try {
      return TypeExtractor.getForObject(value);
    } catch (org.apache.flink.api.common.functions.InvalidTypesException e) {
      throw new IllegalArgumentException(
          "Flink cannot tell the type of the input "
              + value
              + "; declare it with OperatorSettings.withInputType",
          e);
    }
  }
}
