package org.metanav.examples;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The public API is what the table in docs/embedding.md lists. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("org.metanav");
    private static final Set<String> PUBLIC = documented();

    /** A row has a package, and then its types. */
    private static Set<String> documented() {
        String page;
        try {
            page = Files.readString(Path.of(System.getProperty("repository.root"), "docs/embedding.md"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Set<String> names = new HashSet<>();
        Matcher row = Pattern.compile("(?m)^\\| `((?:kernels|learn|navigation)[a-z.]*)` \\|(.*)")
                .matcher(page);
        while (row.find()) {
            Pattern.compile("`(\\w+)`")
                    .matcher(row.group(2))
                    .results()
                    .forEach(type -> names.add("org.metanav." + row.group(1) + "." + type.group(1)));
        }
        return names;
    }

    private static String outermost(JavaClass type) {
        return type.getBaseComponentType().getName().split("\\$", 2)[0];
    }

    private static boolean isInternal(JavaClass type) {
        return outermost(type).startsWith("org.metanav.") && !PUBLIC.contains(outermost(type));
    }

    private static boolean isVisible(JavaClass type) {
        return type.getModifiers().contains(JavaModifier.PUBLIC)
                && type.getEnclosingClass().map(ArchitectureTest::isVisible).orElse(true);
    }

    @Test
    void theDocsListWhatExistsAndAllOfTheApiPackage() {
        assertThat(PUBLIC)
                .hasSizeGreaterThan(30)
                .allMatch(name -> CLASSES.contain(name) && isVisible(CLASSES.get(name)));
        assertThat(CLASSES.getPackage("org.metanav.learn.api").getClasses())
                .filteredOn(ArchitectureTest::isVisible)
                .noneMatch(ArchitectureTest::isInternal);
    }

    @Test
    void dependenciesPointOneWay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("kernels")
                .definedBy("org.metanav.kernels..")
                .layer("learn")
                .definedBy("org.metanav.learn..")
                .layer("navigation")
                .definedBy("org.metanav.navigation..")
                .layer("examples")
                .definedBy("org.metanav.examples..")
                .whereLayer("kernels")
                .mayNotAccessAnyLayer()
                .whereLayer("learn")
                .mayOnlyAccessLayers("kernels")
                .whereLayer("navigation")
                .mayOnlyAccessLayers("learn", "kernels")
                .check(CLASSES);
        slices().matching("org.metanav.learn.(*)..").should().beFreeOfCycles().check(CLASSES);
        classes()
                .that()
                .resideInAPackage("org.metanav.learn.api")
                .should()
                .onlyHaveDependentClassesThat()
                .resideInAnyPackage("org.metanav.learn.api", "org.metanav.examples..")
                .check(CLASSES);
    }

    @Test
    void onlyTheKernelsTouchNativeCode() {
        noClasses()
                .that()
                .resideOutsideOfPackage("org.metanav.kernels..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.metanav.kernels.binding", "org.metanav.kernels.backend", "org.bytedeco..")
                .check(CLASSES);
    }

    @Test
    void theExamplesUseOnlyThePublicApi() {
        noClasses()
                .that()
                .resideInAPackage("org.metanav.examples..")
                .should()
                .dependOnClassesThat(describe(
                        "are internal",
                        type -> isInternal(type) && !outermost(type).startsWith("org.metanav.examples.")))
                .check(CLASSES);
    }

    /** The rooms' types, and those for a policy of one's own in them, are public only as far as the docs show them. */
    @Test
    void theThreeLevelsNameNoInternalTypeButInTheMembersThatAreInternalThemselves() {
        Pattern levels = Pattern.compile(
                "org\\.metanav\\.(kernels\\.(?!Arena)|learn\\.(api|host|inequality|io|rl)\\.|navigation\\.policy\\.).*");
        List<String> leaks = CLASSES.stream()
                .filter(type -> !isInternal(type)
                        && isVisible(type)
                        && levels.matcher(type.getName()).matches())
                .flatMap(type -> type.getMembers().stream())
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                .filter(member -> member.getAllInvolvedRawTypes().stream().anyMatch(ArchitectureTest::isInternal))
                .map(ArchitectureTest::shortName)
                .distinct()
                .toList();
        assertThat(leaks)
                .containsExactlyInAnyOrder(
                        "Device.over",
                        "Device.cpu",
                        "Device.launches",
                        "Device.profile",
                        "Incomes.upload",
                        "Inequality.<init>",
                        "Inequality.kind",
                        "Inequality.kernels");
    }

    private static String shortName(JavaMember member) {
        return member.getOwner().getSimpleName() + "." + member.getName();
    }

    @Test
    void theCoreNeitherUsesNorBringsCudaSparkOrOnnxRuntime() {
        List<String> heavy = List.of("org.metanav.cuda", "org.bytedeco.cuda", "org.apache.spark", "ai.onnxruntime");
        for (String name : heavy) {
            noClasses()
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage(name + "..")
                    .check(CLASSES);
            assertThat(getClass().getResource("/" + name.replace('.', '/')))
                    .as(name)
                    .isNull();
        }
    }
}
