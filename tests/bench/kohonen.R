# R's kohonen in the benchmark: kohonen.R DATA MODE EPOCHS SIDE THREADS SEED prints rows per second,
# the mean distance to the winning unit, and the topographic error. It keeps its own defaults.
suppressMessages(library(kohonen))
arguments <- commandArgs(trailingOnly = TRUE)
read_floats <- function(part) {
  path <- paste0(arguments[1], ".", part)
  readBin(path, "double", file.size(path) / 4, size = 4)
}
rows <- length(read_floats("train_y"))
x <- matrix(read_floats("train_x"), nrow = rows, byrow = TRUE)
epochs <- as.integer(arguments[3])
side <- as.integer(arguments[4])
threads <- as.integer(arguments[5])
mode <- if (arguments[2] == "batch" && threads > 1) "pbatch" else arguments[2]
set.seed(as.integer(arguments[6]))

seconds <- system.time(
  map <- som(x, somgrid(side, side), rlen = epochs, mode = mode, cores = threads)
)[["elapsed"]]

codes <- getCodes(map)
squares <- outer(rowSums(x^2), rowSums(codes^2), "+") - 2 * tcrossprod(x, codes)
winners <- cbind(seq_len(rows), max.col(-squares, "first"))
distances <- sqrt(pmax(squares[winners], 0))
squares[winners] <- Inf
apart <- map$grid$pts[winners[, 2], ] - map$grid$pts[max.col(-squares, "first"), ]
cat(rows * epochs / seconds, mean(distances), mean(rowSums(apart^2) > 1.01), "\n")
