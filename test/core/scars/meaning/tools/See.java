import com.sun.source.util.JavacTask;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/** Prints a digest of each file's syntax tree, or an empty line if javac rejects it. */
class See {
    public static void main(String[] paths) throws Exception {
        var compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, java.nio.charset.StandardCharsets.UTF_8);
        for (var path : paths) {
            var problems = new DiagnosticCollector<JavaFileObject>();
            var task = (JavacTask) compiler.getTask(null, files, problems, null, null, files.getJavaFileObjects(path));
            var tree = task.parse().iterator().next().toString();
            System.out.println(problems.getDiagnostics().isEmpty() ? tree.hashCode() : "");
        }
    }
}
