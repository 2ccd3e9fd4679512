package pineal.jason;

import jason.JasonException;
import jason.infra.local.RunLocalMAS;
import java.util.Arrays;
import java.util.stream.Stream;

/** Runs a Jason project in the terminal, without the web inspector and the RMI server that Jason would open. */
public final class Run extends RunLocalMAS {
    private Run() {
    }

    public static void main(String[] args) throws JasonException {
        if (args.length == 0 || args[0].startsWith("-")) {
            System.err.println("usage: java -jar pineal-jason.jar PROJECT.mas2j [Jason's options]");
            System.exit(2);
        }
        Run run = new Run();
        run.init(Stream.concat(Arrays.stream(args), Stream.of("--no-net")).toArray(String[]::new));
        run.create();
        run.start();
        run.waitEnd();
        run.finish(0, true, 0);
    }

    @Override
    public synchronized void setupLogger(String file) {
        if (file == null) {
            setupDefaultConsoleLogger();
        } else {
            super.setupLogger(file);
        }
    }
}
