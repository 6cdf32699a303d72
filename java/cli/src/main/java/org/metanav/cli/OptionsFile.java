package org.metanav.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import org.metanav.learn.io.BadFileException;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** A JSON object of a command's options, by their names. */
final class OptionsFile {
    static final String OPTION = "--settings";

    private static final long MAX_BYTES = 1 << 20;
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private OptionsFile() {}

    /** The file's options as arguments, but for those that the command line has given. */
    static List<String> arguments(Path file, ParseResult given) throws IOException {
        List<String> arguments = new ArrayList<>();
        for (Map.Entry<String, JsonNode> entry : read(file).properties()) {
            String name = "--"
                    + entry.getKey().toLowerCase(Locale.ROOT).replace('_', '-').replaceFirst("^--", "");
            OptionSpec option = given.commandSpec().findOption(name);
            JsonNode value = entry.getValue();
            if (option == null || option.usageHelp() || name.equals(OPTION)) {
                throw new BadFileException(
                        file,
                        BadFileException.quote(entry.getKey()) + " is no option that a file can give to "
                                + given.commandSpec().name());
            }
            boolean isFlag = option.arity().max() == 0;
            if (value.isNull() || value.isObject() || value.isBoolean() != isFlag) {
                throw new BadFileException(
                        file,
                        BadFileException.quote(entry.getKey()) + " can't be "
                                + BadFileException.quote(value.toString()));
            }
            if (!isGiven(name, given) && !(isFlag && !value.asBoolean())) {
                arguments.add(isFlag ? name : name + "=" + text(value));
            }
        }
        return arguments;
    }

    /** Any budget stands for all three. */
    static boolean isGiven(String name, ParseResult given) {
        List<String> budgets = List.of("--iterations", "--minutes", "--steps");
        return (budgets.contains(name) ? budgets : List.of(name)).stream().anyMatch(given::hasMatchedOption);
    }

    private static String text(JsonNode value) {
        return value.isArray()
                ? StreamSupport.stream(value.spliterator(), false)
                        .map(JsonNode::asText)
                        .collect(Collectors.joining(","))
                : value.asText();
    }

    private static JsonNode read(Path file) throws IOException {
        BadFileException.requireFile(file);
        if (Files.size(file) > MAX_BYTES) {
            throw new BadFileException(file, "is larger than 1 MiB, so it is no file of settings");
        }
        try {
            JsonNode tree = JSON.readTree(file.toFile());
            if (!tree.isObject()) {
                throw new BadFileException(file, "must hold a JSON object, such as {\"method\": \"log\"}");
            }
            return tree;
        } catch (CharConversionException e) {
            throw new BadFileException(file, "does not hold JSON text", e);
        } catch (JsonProcessingException e) {
            String line =
                    e.getLocation() == null ? "" : "line " + e.getLocation().getLineNr() + ": ";
            throw new BadFileException(file, line + "not valid JSON: " + e.getOriginalMessage(), e);
        }
    }
}
