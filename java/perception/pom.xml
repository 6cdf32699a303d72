<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.metanav</groupId>
    <artifactId>metanav</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>metanav-perception</artifactId>
  <description>Frozen perception on ONNX Runtime: features and class maps from RGB frames.</description>

  <dependencies>
    <dependency>
      <groupId>org.metanav</groupId>
      <artifactId>metanav-navigation</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- From 1.29 on, the Linux and macOS libraries upload telemetry, and Java can't switch all of it off. -->
    <dependency>
      <groupId>com.microsoft.onnxruntime</groupId>
      <artifactId>onnxruntime</artifactId>
      <version>1.28.0</version>
    </dependency>
    <dependency>
      <groupId>org.metanav</groupId>
      <artifactId>metanav-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>${project.artifactId}</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
