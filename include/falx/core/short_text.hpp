#pragma once

#include <cstddef>

namespace falx::detail {

/// Builds a message in a fixed buffer, which a kernel can do on any device. What does not fit is cut.
class short_text {
public:
  template <std::size_t Size> explicit short_text(char (&buffer)[Size]) : m_next(buffer), m_last(buffer + Size - 1) {
    *m_next = '\0';
  }

  short_text& operator<<(const char* text) {
    for (; text != nullptr && *text != '\0'; ++text) put(*text);
    return *this;
  }

  /// An index that has wrapped around shows as the negative number that it came from.
  short_text& operator<<(std::ptrdiff_t number) {
    if (number < 0) put('-');
    const std::size_t size = number < 0 ? 0 - static_cast<std::size_t>(number) : static_cast<std::size_t>(number);
    std::size_t unit = 1;
    while (size / unit >= 10) unit *= 10;
    for (; unit > 0; unit /= 10) put(static_cast<char>('0' + size / unit % 10));
    return *this;
  }

private:
  void put(char letter) {
    if (m_next == m_last) return;
    *m_next++ = letter;
    *m_next = '\0';
  }

  char* m_next;
  char* m_last;
};

} // namespace falx::detail
