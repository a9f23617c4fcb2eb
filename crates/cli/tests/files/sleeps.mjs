print(await new Promise((resolve) => setTimeout(resolve, 1, "woken")));
