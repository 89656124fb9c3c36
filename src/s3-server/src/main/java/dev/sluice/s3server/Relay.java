package dev.sluice.s3server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The connection to the server, which tests watch and break. A rule names its requests by a pattern
 * that is found in their first line, such as {@code PUT /sluice/a.csv?partNumber=1&uploadId=…}.
 */
public final class Relay {
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
  private static final Pattern REQUEST = Pattern.compile("([A-Z]+ /\\S*) HTTP/1\\.1\r\n");
  private static final String INTERIM_REPLY = "HTTP/1.1 100 ";
  private static final int BUFFER_BYTES = 64 << 10;

  private final ServerSocket listener;
  private final int serverPort;
  private final Queue<Rule> rules = new ConcurrentLinkedQueue<>();
  private final Queue<String> requests = new ConcurrentLinkedQueue<>();
  private final AtomicLong replyBytes = new AtomicLong();

  /** Something that happens while a request is under way. */
  public interface Event {
    /** If this throws, the connection drops before the server has seen the request. */
    void run() throws IOException;
  }

  private interface Action {
    void take(Connection connection) throws IOException;
  }

  private record Rule(Pattern request, AtomicInteger remaining, Action action) {}

  Relay(int serverPort) throws IOException {
    this.serverPort = serverPort;
    listener = new ServerSocket(0, 256, LOOPBACK);
    inBackground(this::accept);
  }

  int port() {
    return listener.getLocalPort();
  }

  /** Holds the next such requests back until an event has run. */
  public void before(String request, int times, Event event) {
    add(request, times, _ -> event.run());
  }

  /** Drops the connection before the server sees the next such requests. */
  public void dropRequests(String request, int times) {
    add(request, times, Connection::drop);
  }

  /** Lets the server answer the next such requests, and drops the connection within the reply. */
  public void dropReplies(String request, int times, long afterBytes) {
    add(request, times, connection -> connection.allowance = afterBytes);
  }

  /** Answers the next such requests in the server's place. */
  public void answer(String request, int times, int status, String body) {
    String reply =
        "HTTP/1.1 %s -\r\nConnection: close\r\nContent-Length: %s\r\n\r\n%s"
            .formatted(status, body.length(), body);
    add(request, times, connection -> connection.answer(reply));
  }

  private void add(String request, int times, Action action) {
    rules.add(new Rule(Pattern.compile(request), new AtomicInteger(times), action));
  }

  /** The first lines of the requests since the last {@link #reset}. */
  public List<String> requests() {
    return List.copyOf(requests);
  }

  /** How much the server has sent since the last {@link #reset}. */
  public long replyBytes() {
    return replyBytes.get();
  }

  /** Forgets all rules and requests. */
  public void reset() {
    rules.clear();
    requests.clear();
    replyBytes.set(0);
  }

  private void accept() throws IOException {
    while (!listener.isClosed()) {
      var connection = new Connection(listener.accept(), new Socket(LOOPBACK, serverPort));
      inBackground(connection::passRequests);
      inBackground(connection::passReplies);
    }
  }

  private static void inBackground(Event work) {
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              try {
                work.run();
              } catch (IOException _) {
                // The other side has gone, or a rule dropped the connection.
              }
            });
  }

  private final class Connection {
    private final Socket client;
    private final Socket server;
    private volatile long allowance = Long.MAX_VALUE;
    private boolean answered;

    Connection(Socket client, Socket server) throws IOException {
      this.client = client;
      this.server = server;
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
    }

    /** A client sends a request only after the last reply, so each starts a read of its own. */
    void passRequests() throws IOException {
      byte[] bytes = new byte[BUFFER_BYTES];
      try (client;
          server) {
        for (int count; (count = client.getInputStream().read(bytes)) > 0; ) {
          Matcher request = REQUEST.matcher(new String(bytes, 0, count, ISO_8859_1));
          if (request.lookingAt()) {
            applyRules(request.group(1));
          }
          if (!answered) {
            server.getOutputStream().write(bytes, 0, count);
          }
        }
      }
    }

    private void applyRules(String request) throws IOException {
      requests.add(request);
      allowance = Long.MAX_VALUE;
      for (Rule rule : rules) {
        if (rule.request().matcher(request).find() && rule.remaining().getAndDecrement() > 0) {
          rule.action().take(this);
          return;
        }
      }
    }

    void passReplies() throws IOException {
      byte[] bytes = new byte[BUFFER_BYTES];
      try (client;
          server) {
        for (int count; (count = server.getInputStream().read(bytes)) > 0; ) {
          boolean interim =
              INTERIM_REPLY.equals(new String(bytes, 0, INTERIM_REPLY.length(), ISO_8859_1));
          int passed = interim ? count : (int) Math.min(count, allowance);
          allowance = interim ? allowance : allowance - passed;
          replyBytes.addAndGet(passed);
          client.getOutputStream().write(bytes, 0, passed);
          if (passed < count) {
            return;
          }
        }
      }
    }

    void answer(String reply) throws IOException {
      answered = true;
      client.getOutputStream().write(reply.getBytes(ISO_8859_1));
    }

    void drop() throws IOException {
      answered = true;
      client.close();
    }
  }
}
