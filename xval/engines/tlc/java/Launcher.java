import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.rmi.server.RMISocketFactory;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Filter;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/**
 * Starts one of TLC's main classes and adds what TLC has no option for. It reaches TLC by
 * reflection alone, so one class file serves every build. Users need no compiler, because that file
 * is committed; after an edit, run: javac --release 11 -g:none Launcher.java
 */
public final class Launcher extends RMISocketFactory implements Runnable, Filter {
    // Message codes that TLC does not use; output.py reads them.
    private static final int STATES_SO_FAR = 9001;
    private static final int WORKER_FINDING = 9002;

    // A logger that nothing refers to is collected, with its settings.
    private static Logger remoteCalls;

    private final AtomicReference<Thread> firstFinder = new AtomicReference<>();
    private final Queue<ServerSocket> sockets = new ConcurrentLinkedQueue<>();

    public static void main(String[] args) throws Exception {
        Launcher launcher = new Launcher();
        RMISocketFactory.setSocketFactory(launcher);
        Runtime.getRuntime().addShutdownHook(new Thread(launcher::closeSockets));
        if (args[0].endsWith("TLCServer")) {
            remoteCalls = Logger.getLogger("sun.rmi.client.call");
            remoteCalls.setLevel(Level.FINE);
            remoteCalls.setFilter(launcher);
        }
        Thread reporter = new Thread(launcher);
        reporter.setDaemon(true);
        reporter.start();
        Object rest = Arrays.copyOfRange(args, 1, args.length);
        Class.forName(args[0]).getMethod("main", String[].class).invoke(null, rest);
    }

    /** Left alone, TLC listens on every interface, even when it is not distributed. */
    @Override
    public ServerSocket createServerSocket(int port) throws IOException {
        InetAddress address = InetAddress.getByName(System.getProperty("xval.listen"));
        ServerSocket socket = new ServerSocket(port, 0, address);
        sockets.add(socket);
        return socket;
    }

    /** As it ends, the JVM waits 0.3 s for any thread that is still listening. */
    private void closeSockets() {
        for (ServerSocket socket : sockets) {
            try {
                socket.close();
            } catch (IOException e) {
                continue; // Then the JVM waits.
            }
        }
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return new Socket(host, port);
    }

    /** TLC counts states aloud only once a minute, which is too seldom to enforce a limit. */
    @Override
    public void run() {
        long deadline = System.currentTimeMillis() + 1000 * Long.getLong("xval.seconds");
        // Should xval itself be killed outright, the JVM must not run on for ever.
        while (!System.out.checkError() && System.currentTimeMillis() < deadline) {
            try {
                Thread.sleep(500);
                print(STATES_SO_FAR, 0, statesSoFar());
            } catch (InterruptedException | ReflectiveOperationException | LinkageError e) {
                return;
            }
        }
        Runtime.getRuntime().halt(1);
    }

    private static Object statesSoFar() throws ReflectiveOperationException {
        Object checker = Class.forName("tlc2.TLCGlobals").getField("mainChecker").get(null);
        if (checker == null) {
            return 0;
        }
        return checker.getClass().getMethod("getDistinctStatesGenerated").invoke(checker);
    }

    /** The server prints a trace but drops what the worker found. RMI's log sees it arrive. */
    @Override
    public boolean isLoggable(LogRecord record) {
        Throwable thrown = record.getThrown();
        if (thrown == null || !thrown.getClass().getSimpleName().equals("WorkerException")) {
            return false;
        }
        if (firstFinder.compareAndSet(null, Thread.currentThread())) {
            Throwable cause = thrown.getCause();
            print(WORKER_FINDING, 1, cause == null ? thrown.getMessage() : cause);
            askForWholeTrace(thrown);
            return false;
        }
        try {
            firstFinder.get().join(); // So that the trace belongs to the finding that was printed.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return false;
    }

    /** Workers keep no depth, so the server takes the failing step for the first of the trace. */
    private static void askForWholeTrace(Throwable finding) {
        try {
            Field level = Class.forName("tlc2.tool.TLCState").getDeclaredField("level");
            level.setAccessible(true);
            level.setShort(finding.getClass().getField("state1").get(finding), (short) 2);
        } catch (ReflectiveOperationException | RuntimeException e) {
            print(WORKER_FINDING, 2, e);
        }
    }

    private static void print(int code, int severity, Object text) {
        StringBuilder message = new StringBuilder("@!@!@STARTMSG ");
        message.append(code).append(':').append(severity).append(" @!@!@\n").append(text);
        System.out.println(message.append("\n@!@!@ENDMSG ").append(code).append(" @!@!@"));
    }
}
