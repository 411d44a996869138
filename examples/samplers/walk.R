# Random-walk Metropolis as one of the runner's samplers, under a budget of evaluations. It needs only base R.
input <- file("stdin", "r")

# The numbers that follow a key in a line of JSON, up to the end of the first list or value. A null is -Inf.
numbers <- function(line, key) {
  text <- sub(sprintf('.*"%s":(\\[+[^]]*|[^,}]*).*', key), "\\1", line, perl = TRUE)
  as.numeric(strsplit(gsub("[", "", gsub("null", "-Inf", text), fixed = TRUE), ",")[[1]])
}
as_list <- function(items) paste0("[", paste(items, collapse = ","), "]")
as_point <- function(x) as_list(sprintf("%.17g", x))
send <- function(key, value) {
  cat(sprintf('{"%s":%s}\n', key, value))
  flush(stdout())
}
log_density <- function(x) {
  send("evaluate", as_list(as_point(x)))
  numbers(readLines(input, 1), "log_density")
}

while (length(order <- readLines(input, 1)) > 0) {
  set.seed(numbers(order, "seed"))
  scale <- numbers(order, "scale")
  steps <- numbers(order, "evaluations") - 1
  x <- numbers(order, "starts")
  at_x <- log_density(x)
  draws <- character(steps)
  for (t in seq_len(steps)) {
    y <- x + rnorm(length(x), sd = scale)
    at_y <- log_density(y)
    if (log(runif(1)) < at_y - at_x) {
      x <- y
      at_x <- at_y
    }
    draws[t] <- as_point(x)
  }
  send("draws", as_list(as_list(draws[-seq_len(steps %/% 2)])))
}
