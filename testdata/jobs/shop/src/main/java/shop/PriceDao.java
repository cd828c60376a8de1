package shop;

import java.io.Serializable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

public class PriceDao implements Serializable {
  private static final long serialVersionUID = 1L;

  public long find(String sku) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:postgresql://localhost/shop");
        PreparedStatement query =
            connection.prepareStatement("SELECT cents FROM prices WHERE sku = ?")) {
      query.setString(1, sku);
      ResultSet rows = query.executeQuery();
      return rows.next() ? rows.getLong(1) : 0;
    }
  }
}
