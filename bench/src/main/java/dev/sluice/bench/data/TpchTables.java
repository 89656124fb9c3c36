package dev.sluice.bench.data;

import static dev.sluice.bench.data.Tables.DATE;
import static dev.sluice.bench.data.Tables.INT32;
import static dev.sluice.bench.data.Tables.INT64;
import static dev.sluice.bench.data.Tables.MONEY;
import static dev.sluice.bench.data.Tables.TEXT;

import dev.sluice.bench.data.TableBuilder.Getter;
import io.trino.tpch.Customer;
import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.Order;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.Part;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.Supplier;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.memory.BufferAllocator;

/** The tables of TPC-H, whose scale factor is {@code scale}. */
record TpchTables(double scale, BufferAllocator allocator) {
  private static final int TEXT_BYTES = 300 << 20;
  private static final Distributions DISTRIBUTIONS = Distributions.getDefaultDistributions();

  /** All comments are cut from one text, which takes seconds to make. */
  private static final Map<Double, TextPool> TEXT_BY_SCALE = new ConcurrentHashMap<>();

  TableBuilder lineitem() {
    return new TableBuilder(0, allocator)
        .fill(
            new LineItemGenerator(scale, 1, 1, DISTRIBUTIONS, this::text),
            List.<Getter<LineItem>>of(
                new Getter<>("l_orderkey", INT64, LineItem::orderKey),
                new Getter<>("l_partkey", INT64, LineItem::partKey),
                new Getter<>("l_suppkey", INT64, LineItem::supplierKey),
                new Getter<>("l_linenumber", INT32, LineItem::lineNumber),
                new Getter<>("l_quantity", MONEY, item -> item.quantity() * 100),
                new Getter<>("l_extendedprice", MONEY, LineItem::extendedPriceInCents),
                new Getter<>("l_discount", MONEY, LineItem::discountPercent),
                new Getter<>("l_tax", MONEY, LineItem::taxPercent),
                new Getter<>("l_returnflag", TEXT, LineItem::returnFlag),
                new Getter<>("l_linestatus", TEXT, LineItem::status),
                new Getter<>("l_shipdate", DATE, LineItem::shipDate),
                new Getter<>("l_commitdate", DATE, LineItem::commitDate),
                new Getter<>("l_receiptdate", DATE, LineItem::receiptDate),
                new Getter<>("l_shipinstruct", TEXT, LineItem::shipInstructions),
                new Getter<>("l_shipmode", TEXT, LineItem::shipMode),
                new Getter<>("l_comment", TEXT, LineItem::comment)));
  }

  TableBuilder orders() {
    return new TableBuilder(0, allocator)
        .fill(
            new OrderGenerator(scale, 1, 1, DISTRIBUTIONS, this::text),
            List.<Getter<Order>>of(
                new Getter<>("o_orderkey", INT64, Order::orderKey),
                new Getter<>("o_custkey", INT64, Order::customerKey),
                new Getter<>("o_orderstatus", TEXT, order -> String.valueOf(order.orderStatus())),
                new Getter<>("o_totalprice", MONEY, Order::totalPriceInCents),
                new Getter<>("o_orderdate", DATE, Order::orderDate),
                new Getter<>("o_orderpriority", TEXT, Order::orderPriority),
                new Getter<>("o_clerk", TEXT, Order::clerk),
                new Getter<>("o_shippriority", INT32, Order::shipPriority),
                new Getter<>("o_comment", TEXT, Order::comment)));
  }

  TableBuilder part() {
    return new TableBuilder(0, allocator)
        .fill(
            new PartGenerator(scale, 1, 1, DISTRIBUTIONS, this::text),
            List.<Getter<Part>>of(
                new Getter<>("p_partkey", INT64, Part::partKey),
                new Getter<>("p_name", TEXT, Part::name),
                new Getter<>("p_mfgr", TEXT, Part::manufacturer),
                new Getter<>("p_brand", TEXT, Part::brand),
                new Getter<>("p_type", TEXT, Part::type),
                new Getter<>("p_size", INT32, Part::size),
                new Getter<>("p_container", TEXT, Part::container),
                new Getter<>("p_retailprice", MONEY, Part::retailPriceInCents),
                new Getter<>("p_comment", TEXT, Part::comment)));
  }

  TableBuilder customer() {
    return new TableBuilder(0, allocator)
        .fill(
            new CustomerGenerator(scale, 1, 1, DISTRIBUTIONS, this::text),
            List.<Getter<Customer>>of(
                new Getter<>("c_custkey", INT64, Customer::customerKey),
                new Getter<>("c_name", TEXT, Customer::name),
                new Getter<>("c_address", TEXT, Customer::address),
                new Getter<>("c_nationkey", INT64, Customer::nationKey),
                new Getter<>("c_phone", TEXT, Customer::phone),
                new Getter<>("c_acctbal", MONEY, Customer::accountBalanceInCents),
                new Getter<>("c_mktsegment", TEXT, Customer::marketSegment),
                new Getter<>("c_comment", TEXT, Customer::comment)));
  }

  TableBuilder supplier() {
    return new TableBuilder(0, allocator)
        .fill(
            new SupplierGenerator(scale, 1, 1, DISTRIBUTIONS, this::text),
            List.<Getter<Supplier>>of(
                new Getter<>("s_suppkey", INT64, Supplier::supplierKey),
                new Getter<>("s_name", TEXT, Supplier::name),
                new Getter<>("s_address", TEXT, Supplier::address),
                new Getter<>("s_nationkey", INT64, Supplier::nationKey),
                new Getter<>("s_phone", TEXT, Supplier::phone),
                new Getter<>("s_acctbal", MONEY, Supplier::accountBalanceInCents),
                new Getter<>("s_comment", TEXT, Supplier::comment)));
  }

  private TextPool text() {
    return TEXT_BY_SCALE.computeIfAbsent(
        scale, _ -> new TextPool((int) Math.ceil(TEXT_BYTES * scale), DISTRIBUTIONS));
  }
}
