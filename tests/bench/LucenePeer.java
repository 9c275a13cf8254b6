// Lucene 10 for search_race.py, set up for speed: two threads, a large buffer, no compound files, and
// English stems without stop words.
//
//     index FOLDER INDEX positions|counts
//     search QUERIES INDEX any|all|phrase TOP    prints the quickest round's seconds, and its hits

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.BooleanClause.Occur;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.util.QueryBuilder;

public class LucenePeer {
  static final Analyzer ANALYZER = new EnglishAnalyzer(CharArraySet.EMPTY_SET);
  static final int ROUNDS = 12;

  static List<String> lines(Path file) throws IOException {
    return new String(Files.readAllBytes(file), StandardCharsets.UTF_8).lines().toList();
  }

  static void add(List<String> lines, AtomicInteger next, FieldType type, IndexWriter writer) {
    Field id = new StoredField("id", "");
    Field text = new Field("text", "", type);
    for (int i = next.getAndIncrement(); i < lines.size(); i = next.getAndIncrement()) {
      String[] cells = lines.get(i).split("\t", 2);
      if (cells.length < 2) continue;
      id.setStringValue(cells[0]);
      text.setStringValue(cells[1]);
      try {
        writer.addDocument(List.of(id, text));
      } catch (IOException error) {
        throw new UncheckedIOException(error);
      }
    }
  }

  static void index(Path folder, Directory index, boolean hasPositions) throws Exception {
    List<String> lines = new ArrayList<>();
    for (Path file : Files.list(folder).sorted().toList()) lines.addAll(lines(file));
    FieldType type = new FieldType(TextField.TYPE_NOT_STORED);
    if (!hasPositions) type.setIndexOptions(IndexOptions.DOCS_AND_FREQS);
    var config = new IndexWriterConfig(ANALYZER).setRAMBufferSizeMB(2048).setUseCompoundFile(false);
    try (var writer = new IndexWriter(index, config)) {
      var next = new AtomicInteger();
      Thread other = new Thread(() -> add(lines, next, type, writer));
      other.start();
      add(lines, next, type, writer);
      other.join();
    }
  }

  static void search(Path queries, Directory index, String match, int top) throws IOException {
    var searcher = new IndexSearcher(DirectoryReader.open(index));
    searcher.setQueryCache(null);
    var builder = new QueryBuilder(ANALYZER);
    long quickest = Long.MAX_VALUE;
    long hits = 0;
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      hits = 0;
      for (String line : lines(queries)) {
        String text = line.split("\t", 2)[1];
        Query query = match.equals("phrase")
            ? builder.createPhraseQuery("text", text)
            : builder.createBooleanQuery("text", text, match.equals("all") ? Occur.MUST : Occur.SHOULD);
        if (query != null) hits += searcher.search(query, top).scoreDocs.length;
      }
      quickest = Math.min(quickest, System.nanoTime() - start);
    }
    System.out.println(quickest / 1e9 + " " + hits);
  }

  public static void main(String[] arguments) throws Exception {
    Path input = Path.of(arguments[1]);
    Directory index = FSDirectory.open(Path.of(arguments[2]));
    if (arguments[0].equals("index")) {
      index(input, index, arguments[3].equals("positions"));
    } else {
      search(input, index, arguments[3], Integer.parseInt(arguments[4]));
    }
  }
}
