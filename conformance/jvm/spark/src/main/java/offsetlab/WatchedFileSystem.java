package offsetlab;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** The local file system, with Spark's own writes to its checkpoints and logs turned into steps. */
public final class WatchedFileSystem extends RawLocalFileSystem {
  /** Hadoop creates a file system by name. */
  public WatchedFileSystem() {}

  @Override
  public String getScheme() {
    return "file";
  }

  /** Each checkpoint and each entry of the offset and commit logs appears by a rename. */
  @Override
  public boolean rename(Path from, Path to) throws IOException {
    String folder = to.getParent().getName();
    boolean checkpoint = folder.equals(Job.CHECKPOINT_FOLDER) && from.getName().equals("temp");
    if (!checkpoint && !folder.equals("offsets") && !folder.equals("commits")) {
      return super.rename(from, to);
    }
    Conductor.step(
        folder.equals("commits") ? "commit" : "checkpoint",
        () -> {
          if (!super.rename(from, to)) {
            throw new IOException("cannot rename " + from + " to " + to);
          }
          if (checkpoint) {
            DirectStream.reportCheckpoint();
          }
        });
    return true;
  }

  /** A block enters the write-ahead log by a flush. */
  @Override
  protected OutputStream createOutputStreamWithMode(Path file, boolean append, FsPermission mode) throws IOException {
    OutputStream stream = super.createOutputStreamWithMode(file, append, mode);
    if (!file.toString().contains("/receivedData/")) {
      return stream;
    }
    return new FilterOutputStream(stream) {
      private boolean written;

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        if (!written) {
          Conductor.permit(Conductor.message("before").put("step", "wal"));
        }
        written = true;
        out.write(bytes, offset, length);
      }

      @Override
      public void flush() throws IOException {
        out.flush();
        if (written) {
          written = false;
          Conductor.permit(Conductor.message("after").put("step", "wal"));
        }
      }
    };
  }

  /** Without Hadoop's native library, each call would start a chmod process. */
  @Override
  public void setPermission(Path file, FsPermission mode) {}
}
