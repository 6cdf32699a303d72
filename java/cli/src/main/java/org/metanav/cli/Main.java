package org.metanav.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.metanav.cli.study.Row;
import org.metanav.cli.study.Setting;
import org.metanav.kernels.DeviceException;
import org.metanav.kernels.Precision;
import org.metanav.learn.inequality.Inequality;
import org.metanav.learn.meta.Objective;
import org.metanav.learn.rl.Estimator;
import org.metanav.navigation.policy.NetworkPreset;
import org.metanav.navigation.room.RoomType;
import org.metanav.navigation.train.Income;
import org.metanav.navigation.train.Settings;
import org.metanav.navigation.world.ActionSet;
import org.metanav.navigation.world.Arrival;
import org.metanav.navigation.world.Split;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** Parses a command line, and turns whatever goes wrong into one line on standard error. */
@Command(
        name = "metanav",
        description = "Meta-trains navigation policies with exact second-order gradients.",
        subcommands = {
            TrainCommand.class,
            EvaluateCommand.class,
            AdaptCommand.class,
            StudyCommand.class,
            ReportCommand.class,
            ScenesCommand.class,
            ImportCommand.class,
            ExtractCommand.class,
            MetaGradientCommand.class,
            InequalityCommand.class,
            ProfileCommand.class,
            DoctorCommand.class
        })
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main() {}

    public static void main(String[] arguments) {
        // jhdf logs through SLF4J, which otherwise warns that no logger is bound.
        System.getProperties().putIfAbsent("slf4j.internal.verbosity", "ERROR");
        System.exit(run(commandLine(), arguments));
    }

    static int run(CommandLine commandLine, String... arguments) {
        if (arguments.length == 0) {
            commandLine.usage(commandLine.getErr());
            return ExitCode.USAGE;
        }
        try {
            return commandLine.execute(arguments);
        } catch (OutOfMemoryError e) {
            return fail(
                    commandLine,
                    "the Java heap is too small for this; raise it with METANAV_OPTS=-Xmx8g",
                    ExitCode.SOFTWARE);
        }
    }

    static CommandLine commandLine() {
        CommandLine commandLine = new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setUsageHelpWidth(100)
                .registerConverter(Inequality.class, converter(Inequality::parse))
                .registerConverter(Precision.class, converter(Precision::parse))
                .registerConverter(Path.class, converter(Main::path))
                .registerConverter(Row.class, converter(Row::parse))
                .registerConverter(RoomType.class, converter(RoomType::parse))
                .setParameterExceptionHandler((e, arguments) -> fail(
                        e.getCommandLine(),
                        e.getMessage() + " (see "
                                + e.getCommandLine().getCommandSpec().qualifiedName() + " --help)",
                        ExitCode.USAGE))
                .setExecutionExceptionHandler((e, failed, parsed) -> fail(failed, explain(e), ExitCode.SOFTWARE));
        commandLine.setExecutionStrategy(parsed -> execute(commandLine, parsed));
        registerChoices(commandLine, Settings.Method.class);
        registerChoices(commandLine, Objective.Model.class);
        registerChoices(commandLine, Objective.Form.class);
        registerChoices(commandLine, Income.Kind.class);
        registerChoices(commandLine, Estimator.class);
        registerChoices(commandLine, NetworkPreset.class);
        registerChoices(commandLine, ActionSet.class);
        registerChoices(commandLine, Arrival.class);
        registerChoices(commandLine, Preset.class);
        registerChoices(commandLine, Setting.class);
        registerChoices(commandLine, EvaluateCommand.Kind.class);
        registerChoices(commandLine, Split.class, List.of(Split.TEST, Split.VALIDATION));
        return commandLine;
    }

    /** A file's options, and then a preset's, are added to the command line and parsed again, so that one set of checks serves. */
    private static int execute(CommandLine commandLine, ParseResult parsed) {
        ParseResult all = parsed;
        ParseResult command = all.subcommand();
        if (command != null && !command.isUsageHelpRequested() && command.hasMatchedOption(OptionsFile.OPTION)) {
            try {
                all = with(
                        commandLine,
                        all,
                        OptionsFile.arguments(
                                command.matchedOption(OptionsFile.OPTION).getValue(), command));
            } catch (IOException e) {
                return fail(commandLine, explain(e), ExitCode.SOFTWARE);
            }
        }
        ParseResult given = all.subcommand();
        if (given != null && given.hasMatchedOption(Preset.OPTION)) {
            Preset preset = given.matchedOption(Preset.OPTION).getValue();
            all = with(
                    commandLine,
                    all,
                    preset.arguments().stream()
                            .filter(option -> !OptionsFile.isGiven(option.split("=", 2)[0], given))
                            .toList());
        }
        return new CommandLine.RunLast().execute(all);
    }

    private static ParseResult with(CommandLine commandLine, ParseResult parsed, List<String> more) {
        return commandLine.parseArgs(
                Stream.concat(parsed.originalArgs().stream(), more.stream()).toArray(String[]::new));
    }

    private static Path path(String text) {
        if (text.isEmpty()) {
            throw new IllegalArgumentException("the path is empty");
        }
        return Path.of(text);
    }

    /** An enum constant as it is typed: {@code first-order}. */
    static String spelling(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static <T extends Enum<T>> void registerChoices(CommandLine commandLine, Class<T> type) {
        registerChoices(commandLine, type, List.of(type.getEnumConstants()));
    }

    private static <T extends Enum<T>> void registerChoices(CommandLine commandLine, Class<T> type, List<T> choices) {
        commandLine.registerConverter(
                type,
                text -> choices.stream()
                        .filter(choice -> spelling(choice).equalsIgnoreCase(text.replace('_', '-')))
                        .findFirst()
                        .orElseThrow(() -> new TypeConversionException("'" + text + "' is not one of "
                                + choices.stream().map(Main::spelling).collect(Collectors.joining(", ")))));
    }

    private static <T> ITypeConverter<T> converter(Function<String, T> parser) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        };
    }

    private static String explain(Exception failure) {
        if (failure instanceof UncheckedIOException wrapper && wrapper.getCause() != null) {
            return explain(wrapper.getCause());
        }
        // These three give only the file's name.
        if (failure instanceof AccessDeniedException) {
            return failure.getMessage() + ": permission denied";
        }
        if (failure instanceof NoSuchFileException) {
            return failure.getMessage() + ": no such file or folder";
        }
        if (failure instanceof FileAlreadyExistsException) {
            return failure.getMessage() + ": a file is in the way";
        }
        boolean foreseen = failure instanceof IOException
                || failure instanceof IllegalArgumentException
                || failure instanceof ArithmeticException
                || failure instanceof DeviceException;
        return foreseen ? String.valueOf(failure.getMessage()) : "internal error: " + failure;
    }

    private static int fail(CommandLine commandLine, String message, int status) {
        commandLine.getErr().println("metanav: " + message.replaceAll("\\R", " "));
        commandLine.getErr().flush();
        return status;
    }
}
