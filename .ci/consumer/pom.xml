<?xml version="1.0" encoding="UTF-8"?>
<!-- A user's project, for check-packages. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.example</groupId>
  <artifactId>consumer</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <metanav.version>0.1.0-SNAPSHOT</metanav.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.metanav</groupId>
      <artifactId>metanav-navigation</artifactId>
      <version>${metanav.version}</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>cuda</id>
      <dependencies>
        <dependency>
          <groupId>org.metanav</groupId>
          <artifactId>metanav-kernels-cuda</artifactId>
          <version>${metanav.version}</version>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
