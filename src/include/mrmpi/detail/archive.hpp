#pragma once

#include <bit>
#include <boost/mpl/bool.hpp>
#include <boost/serialization/collection_size_type.hpp>
#include <boost/serialization/item_version_type.hpp>
#include <boost/serialization/library_version_type.hpp>
#include <boost/serialization/nvp.hpp>
#include <boost/serialization/serialization.hpp>
#include <boost/serialization/version.hpp>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "mrmpi/detail/error.hpp"
#include "mrmpi/detail/padded.hpp"

// Boost.Serialization archives for values that stand alone: no header, class table or object
// tracking, so that one costs about as much as copying its fields. In place of serialize(), the
// engine's own types have packed(), which ties the members to send.

namespace mrmpi {

enum class Layout : std::uint8_t {
  /// Numbers as they are in memory; a string is a 4-byte size and its bytes.
  plain,
  /// The bytes sort as the fields do, first field first. Numbers are big-endian with the sign
  /// adjusted; a string has each 00 written as 00 FF, and ends in 00 00.
  ordered,
};

namespace detail {

template <class T>
using BitsOf = std::conditional_t<
    sizeof(T) == 1, std::uint8_t,
    std::conditional_t<sizeof(T) == 2, std::uint16_t,
                       std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>>;

template <class T>
inline constexpr auto kSignBit = static_cast<BitsOf<T>>(BitsOf<T>{1} << (8 * sizeof(T) - 1));

template <class T>
BitsOf<T> to_ordered(T number) {
  if constexpr (std::is_floating_point_v<T>) {
    const auto bits = std::bit_cast<BitsOf<T>>(number + T{0});  // -0 becomes 0
    return (bits & kSignBit<T>) != 0 ? ~bits : bits | kSignBit<T>;
  } else {
    return static_cast<BitsOf<T>>(number) ^ (std::is_signed_v<T> ? kSignBit<T> : 0);
  }
}

/// Encodes a number for Layout::ordered. The encoding is the result's first sizeof(T) bytes in
/// memory.
template <class T>
std::uint64_t ordered_bytes(T number) {
  return __builtin_bswap64(std::uint64_t{to_ordered(number)} << (64 - 8 * sizeof(T)));
}

template <class T>
T from_ordered(BitsOf<T> bits) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>((bits & kSignBit<T>) != 0 ? bits ^ kSignBit<T> : ~bits);
  } else {
    return static_cast<T>(bits ^ (std::is_signed_v<T> ? kSignBit<T> : 0));
  }
}

/// What saving and loading share: the walk from an object down to its numbers and strings.
template <class Archive>
class ArchiveBase {
 public:
  template <class T>
  Archive& operator&(const T& value) {
    visit(const_cast<T&>(value));  // NOLINT: serialize() is one function for both directions
    return self();
  }
  template <class T>
  Archive& operator<<(const T& value) {
    return *this & value;
  }
  template <class T>
  Archive& operator>>(const T& value) {
    return *this & value;
  }

  // The rest of Boost's archive concept, which its container adapters call.
  [[nodiscard]] auto get_library_version() const {
    return boost::serialization::library_version_type(19);
  }
  void reset_object_address(const void* /*now*/, const void* /*before*/) {}
  template <class T>
  void register_type(const T* /*type*/ = nullptr) {}

 private:
  Archive& self() { return static_cast<Archive&>(*this); }

  template <class T>
  void visit(boost::serialization::nvp<T>& named) {
    *this& named.value();
  }
  void visit(boost::serialization::item_version_type& /*same on all ranks*/) {}
  void visit(boost::serialization::collection_size_type& size) {
    self().number(static_cast<std::size_t&>(size));
  }
  void visit(std::string& text) { self().text(text); }
  template <class T>
  void visit(T& value) {
    static_assert(!std::is_pointer_v<T>, "keys and values travel alone, and can't hold pointers");
    static_assert(
        !Archive::kIsForKeys || !requires { typename T::hasher; },
        "equal unordered containers differ in order, so a key can't hold one; use "
        "std::set or std::map");
    if constexpr (std::is_arithmetic_v<T>) {
      self().number(value);
    } else if constexpr (std::is_enum_v<T>) {
      auto number = static_cast<std::underlying_type_t<T>>(value);
      self().number(number);
      if constexpr (Archive::is_loading::value) value = static_cast<T>(number);
    } else if constexpr (std::is_array_v<T>) {
      for (auto& item : value) visit(item);
    } else if constexpr (requires { std::get<0>(value.packed()); }) {
      std::apply([this](auto&... members) { (this->visit(members), ...); }, value.packed());
    } else {
      boost::serialization::serialize_adl(self(), value, boost::serialization::version<T>::value);
    }
  }
};

}  // namespace detail

template <Layout kLayout>
class SavingArchive : public detail::ArchiveBase<SavingArchive<kLayout>> {
 public:
  static constexpr bool kIsForKeys = kLayout == Layout::ordered;
  using is_saving = boost::mpl::true_;
  using is_loading = boost::mpl::false_;

  explicit SavingArchive(PaddedString& out) : out_(out) {}

  void save_binary(const void* data, std::size_t size) {
    out_.append({static_cast<const char*>(data), size});
  }
  template <class T>
  void number(T value) {
    if constexpr (kLayout == Layout::plain) {
      save_binary(&value, sizeof value);
    } else {
      const std::uint64_t big_endian = detail::ordered_bytes(value);
      save_binary(&big_endian, sizeof(T));
    }
  }
  void text(std::string_view value) {
    if constexpr (kLayout == Layout::plain) {
      if (value.size() > UINT32_MAX) throw Error("a string of over 4 GiB can't be sent");
      number(static_cast<std::uint32_t>(value.size()));
      out_.append(value);
    } else {
      for (std::size_t zero = 0; (zero = value.find('\0')) != std::string_view::npos;) {
        out_.append(value.substr(0, zero + 1));
        out_.append("\xff");
        value.remove_prefix(zero + 1);
      }
      out_.append(value);
      out_.append({"\0\0", 2});
    }
  }

 private:
  PaddedString& out_;
};

template <Layout kLayout>
class LoadingArchive : public detail::ArchiveBase<LoadingArchive<kLayout>> {
 public:
  static constexpr bool kIsForKeys = kLayout == Layout::ordered;
  using is_saving = boost::mpl::false_;
  using is_loading = boost::mpl::true_;

  explicit LoadingArchive(std::string_view in) : in_(in) {}

  void load_binary(void* data, std::size_t size) {
    std::copy_n(take(size).data(), size, static_cast<char*>(data));
  }
  template <class T>
  void number(T& value) {
    if constexpr (kLayout == Layout::plain) {
      load_binary(&value, sizeof value);
    } else {
      std::uint64_t big_endian = 0;
      load_binary(&big_endian, sizeof(T));
      value = detail::from_ordered<T>(
          static_cast<detail::BitsOf<T>>(__builtin_bswap64(big_endian) >> (64 - 8 * sizeof(T))));
    }
  }
  void text(std::string& value) {
    if constexpr (kLayout == Layout::plain) {
      std::uint32_t size = 0;
      number(size);
      value = take(size);
    } else {
      value = take(in_.find('\0'));
      while (take(2)[1] != '\0') (value += '\0') += take(in_.find('\0'));
    }
  }

 private:
  std::string_view take(std::size_t size) {
    if (size > in_.size()) throw Error("a serialize() function loads more than it saved");
    const std::string_view taken(in_.data(), size);
    in_.remove_prefix(size);
    return taken;
  }

  std::string_view in_;
};

/// Serializes `value` into `buffer`, replacing what that held, and returns a view of the bytes.
template <Layout kLayout = Layout::plain, class T>
PaddedView pack_into(PaddedString& buffer, const T& value) {
  buffer.clear();
  SavingArchive<kLayout>(buffer) << value;
  return buffer.view();
}

template <class T>
std::string pack(const T& value) {
  PaddedString buffer;
  return std::string(pack_into(buffer, value));
}

template <class T, Layout kLayout = Layout::plain>
T unpack(std::string_view bytes) {
  T value{};
  LoadingArchive<kLayout>(bytes) >> value;
  return value;
}

}  // namespace mrmpi
