<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.loopwatch</groupId>
    <artifactId>testbed</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>faults</artifactId>
  <description>Application code that blocks a loop in known ways, with real libraries.</description>

  <build>
    <resources>
      <resource>
        <!-- Expected finds the culprits' lines in the sources. -->
        <directory>src/main/java</directory>
      </resource>
    </resources>
  </build>
</project>
