n++;
Promise.resolve("job").then(print);
