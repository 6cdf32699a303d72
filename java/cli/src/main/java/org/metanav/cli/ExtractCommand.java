package org.metanav.cli;

import picocli.CommandLine.Command;

@Command(name = "extract")
final class ExtractCommand {}
