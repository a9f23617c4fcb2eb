const names = (error) => error.stack.split("\n").slice(1).map((line) => line.match(/at (?:new )?(\w+)/)[1]).join();
class Failure extends Error {}
function inner(make) { return make(); }
function outer(make) { return inner(make); }

Error.stackTraceLimit = 3;
print(names(outer(function make() { return new Failure("x"); })));
Error.stackTraceLimit = 1;
print(names(outer(function make() { const target = {}; Error.captureStackTrace(target, inner); return target; })));

Error.prepareStackTrace = (error, [site]) => `${error.message} in ${site.getFunctionName()}:${site.getLineNumber()}`;
print(outer(function make() { return new Error("prepared"); }).stack);
delete Error.prepareStackTrace;

const user = { tags: 1 };
try { for (const tag of user.tags) print(tag); } catch (error) { print(error.message); }
try { const users = [user]; users[0].save(); } catch (error) { print(error.message); }
try { Object(user)?.save(); } catch (error) { print(error.message); }
