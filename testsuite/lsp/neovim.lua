-- Works on kernel.ptx, a copy of examples/saxpy.ptx, through Neovim's own client.

local function check(condition, what)
  assert(condition, what .. "\n" .. vim.inspect(vim.diagnostic.get(0)))
end

local function await(what, condition)
  check(vim.wait(30000, condition, 10), "no " .. what)
end

local function go_to(pattern)
  check(vim.fn.search(pattern, "cw") > 0, "no " .. pattern)
end

local function line_is(text)
  return function() return vim.trim(vim.fn.getline(".")) == text end
end

local function no_diagnostics()
  return #vim.diagnostic.get(0) == 0
end

local function diagnostic_and_quick_fix()
  go_to("fma.rn")
  vim.fn.setline(".", "    /* é😀 */ fma.rn.f32 %f3, %f0, %f1, %f2")
  await("diagnostic", function() return not no_diagnostics() end)
  local diagnostic = vim.diagnostic.get(0)[1]
  check(diagnostic.code == "missing-semicolon", "wrong rule")
  check(diagnostic.lnum + 1 == vim.fn.line("."), "wrong line")
  check(diagnostic.col + 1 == vim.fn.col("$"), "wrong column")
  vim.ui.select = function(actions, _, choose) choose(actions[1], 1) end
  vim.lsp.buf.code_action()
  await("quick fix", line_is("/* é😀 */ fma.rn.f32 %f3, %f0, %f1, %f2;"))
  await("end to the diagnostic", no_diagnostics)
end

local function hover()
  go_to([[@\zs%p0]])
  local own = vim.api.nvim_get_current_win()
  vim.lsp.buf.hover()
  await("hover", function() return #vim.api.nvim_list_wins() == 2 end)
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    if window ~= own then
      local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)
      local text = table.concat(lines, "\n")
      check(text:find(".pred", 1, true) and text:find("setp.ge.u32 %p0", 1, true), text)
      vim.api.nvim_win_close(window, true)
    end
  end
end

local function navigation()
  go_to([[bra \zsDONE]])
  vim.lsp.buf.definition()
  await("definition", line_is("DONE:"))
  go_to([[fma.*\zs%f2]])
  vim.lsp.buf.references()
  await("references", function() return #vim.fn.getqflist() == 3 end)
  check(vim.fn.getqflist()[3].text:sub(vim.fn.getqflist()[3].col) == "%f2;", "wrong column")
  vim.cmd("cclose")
  vim.lsp.buf.document_symbol()
  await("outline", function()
    return #vim.fn.getqflist() == 6 or #vim.fn.getloclist(0) == 6
  end)
  vim.cmd("cclose | lclose")
end

local function formatting()
  local before = vim.fn.getline(1, "$")
  vim.cmd([[silent %s/^ \+\|\(%\w\+,\)\zs //g]])
  check(not vim.deep_equal(vim.fn.getline(1, "$"), before), "nothing to format")
  local format = vim.lsp.buf.format or vim.lsp.buf.formatting
  format()
  await("formatting", function() return vim.deep_equal(vim.fn.getline(1, "$"), before) end)
end

local function inline_asm()
  vim.fn.writefile({ '__device__ void f() { asm volatile("membar.gpl;"); }' }, "kernel.cu")
  vim.cmd("split kernel.cu")
  await("diagnostic in C++", function() return not no_diagnostics() end)
  check(vim.diagnostic.get(0)[1].message:find(".gpl", 1, true), "wrong diagnostic in C++")
  vim.cmd("close")
end

local function finish(is_passed, problem)
  io.stdout:write(is_passed and "passed\n" or tostring(problem) .. "\n")
  vim.cmd(is_passed and "qall!" or "cquit")
end

-- The menu needs insert mode, so this goes on after the script has returned.
local function completion()
  go_to("ret;")
  vim.api.nvim_input("Old.global.L2<C-X><C-O>")
  local tries = 0
  local function look()
    tries = tries + 1
    if vim.fn.pumvisible() == 1 or tries == 3000 then
      local line = vim.trim(vim.fn.getline("."))
      finish(line:match("^ld%.global%.L2::[%w_]+$"), "completion gave " .. line)
    else
      vim.defer_fn(look, 10)
    end
  end
  look()
end

local is_passed, problem = pcall(function()
  vim.cmd("edit kernel.ptx")
  diagnostic_and_quick_fix()
  hover()
  navigation()
  formatting()
  inline_asm()
  completion()
end)
if not is_passed then
  finish(false, problem)
end
