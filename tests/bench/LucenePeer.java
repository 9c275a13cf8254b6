// Lucene's side of search_race.py.
//   LucenePeer index CORPUS INDEX STOPWORDS
//   LucenePeer search QUERIES INDEX STOPWORDS ROUNDS
// Searching prints each round's seconds on stderr, and the last round's TREC run on stdout.

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.BinaryDocValuesField;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.MultiDocValues;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.QueryBuilder;

public class LucenePeer {
  private static final int TOP = 10;

  public static void main(String[] arguments) throws IOException {
    Path input = Path.of(arguments[1]);
    Directory index = FSDirectory.open(Path.of(arguments[2]));
    Analyzer analyzer =
        new EnglishAnalyzer(new CharArraySet(Files.readAllLines(Path.of(arguments[3])), false));
    if (arguments[0].equals("index")) {
      build(input, index, analyzer);
      return;
    }
    IndexSearcher searcher = new IndexSearcher(DirectoryReader.open(index));
    List<String[]> queries = readPairs(input);
    String run = "";
    for (int round = 0; round < Integer.parseInt(arguments[4]); ++round) {
      long start = System.nanoTime();
      run = answer(queries, searcher, analyzer);
      System.err.println((System.nanoTime() - start) / 1e9);
    }
    System.out.print(run);
  }

  private static List<String[]> readPairs(Path file) throws IOException {
    return new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
        .lines()
        .map(line -> line.split("\t", 2))
        .filter(pair -> pair.length == 2)
        .collect(Collectors.toList());
  }

  /** One segment with counts and no positions, which is Lucene's fastest for these queries. */
  private static void build(Path corpus, Directory index, Analyzer analyzer) throws IOException {
    FieldType counts = new FieldType(TextField.TYPE_NOT_STORED);
    counts.setIndexOptions(IndexOptions.DOCS_AND_FREQS);
    IndexWriterConfig config = new IndexWriterConfig(analyzer).setRAMBufferSizeMB(256);
    try (IndexWriter writer = new IndexWriter(index, config)) {
      for (File file : corpus.toFile().listFiles()) {
        for (String[] pair : readPairs(file.toPath())) {
          Document document = new Document();
          document.add(new BinaryDocValuesField("id", new BytesRef(pair[0])));
          document.add(new Field("text", pair[1], counts));
          writer.addDocument(document);
        }
      }
      writer.forceMerge(1);
    }
  }

  private static String answer(List<String[]> queries, IndexSearcher searcher, Analyzer analyzer)
      throws IOException {
    StringBuilder run = new StringBuilder();
    for (String[] pair : queries) {
      Query query = new QueryBuilder(analyzer).createBooleanQuery("text", pair[1]);
      if (query == null) continue;
      int place = 0;
      for (ScoreDoc hit : searcher.search(query, TOP).scoreDocs) {
        BinaryDocValues ids = MultiDocValues.getBinaryValues(searcher.getIndexReader(), "id");
        ids.advanceExact(hit.doc);
        String id = ids.binaryValue().utf8ToString();
        run.append(pair[0] + " Q0 " + id + " " + ++place + " " + hit.score + " lucene\n");
      }
    }
    return run.toString();
  }
}
