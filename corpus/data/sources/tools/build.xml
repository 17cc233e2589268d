<!-- Builds and runs the sample, to put a rebuilt Ant to work. The caller sets "out". -->
<project default="run">
  <target name="run">
    <mkdir dir="${out}/classes"/>
    <javac srcdir="../sample" destdir="${out}/classes" includeantruntime="false"/>
    <jar destfile="${out}/sample.jar" basedir="${out}/classes">
      <manifest><attribute name="Main-Class" value="shapes.Main"/></manifest>
    </jar>
    <java jar="${out}/sample.jar" fork="true" failonerror="true"/>
  </target>
</project>
