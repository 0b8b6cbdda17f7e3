package dev.loopwatch.demo;

import dev.loopwatch.demo.http.Router;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Collections;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * Loads what a loop will need before there is one. Otherwise the first request would be a real
 * {@code class-loading} stall, in the fixed scenarios too.
 */
final class WarmUp {
  private WarmUp() {}

  static void offTheLoop() throws IOException {
    loadClasses("dev/loopwatch/");
    useSockets();
    Router.rehearse();
  }

  /** Initialises the classes of demo-apps.jar whose paths start with {@code prefix}. */
  private static void loadClasses(String prefix) throws IOException {
    File source;
    try {
      source = new File(WarmUp.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IOException(e);
    }
    if (source.isDirectory()) {
      return; // Started from an IDE.
    }
    try (JarFile jar = new JarFile(source)) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        String path = entry.getName();
        if (path.startsWith(prefix) && path.endsWith(".class")) {
          Class.forName(path.substring(0, path.lastIndexOf('.')).replace('/', '.'));
        }
      }
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }

  private static void useSockets() throws IOException {
    InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    try (Selector selector = Selector.open();
        ServerSocketChannel server = ServerSocketChannel.open().bind(anyPort);
        SocketChannel client = SocketChannel.open(server.getLocalAddress());
        SocketChannel accepted = server.accept()) {
      accepted.socket().setTcpNoDelay(true);
      accepted.configureBlocking(false).register(selector, SelectionKey.OP_READ);
      client.write(ByteBuffer.allocate(1));
      selector.select(1000);
      accepted.read(ByteBuffer.allocateDirect(1));
    }
  }
}
