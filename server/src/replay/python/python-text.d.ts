/** The bundler gives a Python file's text. */
declare module '*.py' {
  const text: string;
  export default text;
}
