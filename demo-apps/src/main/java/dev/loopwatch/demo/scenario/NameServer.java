package dev.loopwatch.demo.scenario;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.xbill.DNS.ARecord;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** A slow name server on loopback that gives every name the same address, and how to ask it. */
final class NameServer {
  static final Duration TIMEOUT = Duration.ofSeconds(5);

  private static final int MAX_MESSAGE = 512;
  private static final byte[] ADDRESS = {127, 0, 0, 1};

  private final DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());
  private final Executor late;

  private NameServer(Duration delay) throws IOException {
    late =
        CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS, Runnable::run);
  }

  /** Starts one that answers after {@code delay}, however many ask, until the process ends. */
  static NameServer start(Duration delay) throws IOException {
    NameServer server = new NameServer(delay);
    Thread thread = new Thread(server::serve, "name-server");
    thread.setDaemon(true);
    thread.start();
    return server;
  }

  static Message query(String host) throws IOException {
    return Message.newQuery(
        org.xbill.DNS.Record.newRecord(Name.fromString(host, Name.root), Type.A, DClass.IN));
  }

  static List<InetAddress> addresses(Message answer) {
    return answer.getSection(Section.ANSWER).stream()
        .filter(ARecord.class::isInstance)
        .map(found -> ((ARecord) found).getAddress())
        .toList();
  }

  InetSocketAddress address() {
    return (InetSocketAddress) socket.getLocalSocketAddress();
  }

  /** Asks and waits, as the system's resolver does. */
  List<InetAddress> askAndWait(String host) throws IOException {
    try (DatagramSocket client = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
      byte[] query = query(host).toWire();
      client.setSoTimeout((int) TIMEOUT.toMillis());
      client.send(new DatagramPacket(query, query.length, address()));
      return addresses(message(receive(client)));
    }
  }

  private void serve() {
    while (!socket.isClosed()) {
      try {
        DatagramPacket packet = receive(socket);
        Message message = message(packet);
        message.getHeader().setFlag(Flags.QR);
        Name name = message.getQuestion().getName();
        message.addRecord(
            new ARecord(name, DClass.IN, 0, InetAddress.getByAddress(ADDRESS)), Section.ANSWER);
        packet.setData(message.toWire());
        late.execute(() -> send(packet));
      } catch (IOException | RuntimeException e) {
        System.err.println("The name server skips a datagram: " + e);
      }
    }
  }

  private void send(DatagramPacket packet) {
    try {
      socket.send(packet);
    } catch (IOException e) {
      System.err.println("The name server could not answer: " + e);
    }
  }

  private static DatagramPacket receive(DatagramSocket from) throws IOException {
    DatagramPacket packet = new DatagramPacket(new byte[MAX_MESSAGE], MAX_MESSAGE);
    from.receive(packet);
    return packet;
  }

  private static Message message(DatagramPacket packet) throws IOException {
    return new Message(Arrays.copyOf(packet.getData(), packet.getLength()));
  }
}
