#include "documents.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return mrmpi::test::fuzz_documents(mrmpi::FileForm::trec, data, size);
}
