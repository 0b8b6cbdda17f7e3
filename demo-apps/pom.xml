<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.loopwatch</groupId>
    <artifactId>loopwatch-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>demo-apps</artifactId>
  <description>Builds demo-apps.jar: classic faults of an event loop, each beside its fix.</description>

  <dependencies>
    <dependency>
      <groupId>dev.loopwatch</groupId>
      <artifactId>loop-runtime</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.loopwatch</groupId>
      <artifactId>harness</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
