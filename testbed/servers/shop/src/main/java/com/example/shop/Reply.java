package com.example.shop;

/** An HTTP status and a line of text. */
public record Reply(int status, String text) {
  public static Reply ok(String text) {
    return new Reply(200, text + "\n");
  }

  static Reply refusal(int status, String reason) {
    return new Reply(status, reason + "\n");
  }
}
